import numpy as np
import pytest

from benchmark import FewShotRegressor
from benchmark.estimator.validation import validate_numbers


def test_the_error_is_that_of_refitting_without_each_row():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(9, 2))
    y = 50 + 10 * X[:, 0] + rng.normal(size=9)
    misses = []
    for row in range(9):
        others = np.delete(X, row, 0), np.delete(y, row)
        fit = FewShotRegressor().fit(*others, unlabelled=X[[row]])
        misses.append([fit.predict(X[[row]])[0] - y[row], others[1].mean() - y[row]])
    validation = validate_numbers(FewShotRegressor().fit(X, y))
    expected = np.sqrt(np.square(misses).mean(0))
    assert [validation.error, validation.baseline_error] == pytest.approx(expected, rel=1e-3)
    assert "nothing" not in validation.verdict


def test_noise_is_seldom_called_a_finding():
    rng = np.random.default_rng(0)
    fits = (FewShotRegressor().fit(rng.normal(size=(8, 3)), rng.normal(size=8)) for _ in range(40))
    assert sum("support nothing" in validate_numbers(fit).verdict for fit in fits) >= 35
