import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.stats import wilcoxon

from benchmark.reports.statistics import against_best, corrected, fewest_pairs, p_values


def p_value(first, second):
    return p_values(first[None], second)[0]


def test_p_value_equals_an_enumeration_of_signs():
    differences = np.array([1.5, -0.2, 2.2, 0.9, -1.1, 3.0, 0.4, 1.7])
    ranks = np.abs(differences).argsort().argsort() + 1
    sums = [abs(ranks @ signs) for signs in itertools.product([-1, 1], repeat=8)]
    expected = np.mean(np.array(sums) >= abs(ranks @ np.sign(differences)))
    assert p_value(differences + 5, np.full(8, 5.0)) == pytest.approx(expected)


def test_scores_that_differ_by_rounding_are_not_separated():
    scores = np.linspace(1, 2, 30)
    assert p_value(scores, scores) == p_value(scores * (1 + 1e-14), scores) == 1


def test_a_row_with_ties_does_not_change_the_others_p_values():
    differences = np.random.default_rng(0).normal(0.3, size=(4, 20))
    differences[1, :3], differences[2] = 0, differences[2].round() + 0.5
    expected = [wilcoxon(row[row != 0]).pvalue for row in differences]
    assert p_values(differences, np.zeros(20)) == pytest.approx(expected, rel=1e-12)


def test_holm_by_hand():
    raw = pd.Series({"a": 0.04, "b": 0.01, "c": 0.03, "d": 0.6})
    assert corrected(raw, "holm").to_dict() == pytest.approx(
        {"a": 0.09, "b": 0.04, "c": 0.09, "d": 0.6}
    )


@pytest.mark.parametrize(("rivals", "correction"), [(1, "holm"), (5, "holm"), (5, "none")])
def test_fewest_pairs_is_where_a_clean_sweep_first_counts(rivals, correction):
    def separated(pairs):
        errors = pd.DataFrame(np.outer(np.arange(1, pairs + 1), np.arange(1, rivals + 2)))
        return against_best(errors, correction)[1] < 0.05

    needed = fewest_pairs(rivals, correction)
    assert separated(needed)
    assert not separated(needed - 1)
