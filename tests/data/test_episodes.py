import numpy as np
import pytest

from benchmark.data.episodes import EpisodeRows, scale_target
from benchmark.data.linear import error_outside_support
from benchmark.plugins.contract import made_up_table

TABLE = made_up_table(0, features=4, rows=30)


@pytest.mark.parametrize("count", [1, 10, 25])
def test_queries_are_distinct_rows_outside_the_support(count):
    rows = EpisodeRows(TABLE, 5, (0, 0))
    seen = set()
    for episode in range(300):
        support = rows.support(episode)
        both = {*support, *(queries := rows.queries(episode, support, count))}
        assert len(both) == 5 + count
        seen.update(queries)
    assert seen == set(range(30))


def test_an_episode_follows_from_its_place():
    places = [(0, 0), (0, 0), (0, 1), (1, 0)]
    first, same, *others = (tuple(EpisodeRows(TABLE, 5, place).support(3)) for place in places)
    assert first == same
    assert first not in others


def test_support_scaling_is_undone_and_a_constant_support_has_no_spread():
    y = np.array([[1.0, 2.0, 6.0], [0.1, 0.1, 0.1]])
    scaled, centre, spread = scale_target(y, "support")
    assert scaled.mean(1) == pytest.approx([0, 0])
    assert scaled.std(1) == pytest.approx([1, 0])
    assert spread[1] == 0
    np.testing.assert_allclose(scaled * spread + centre, y)


def test_error_from_moments_equals_the_error_over_the_rows():
    coef = np.random.default_rng(0).normal(size=(1, 5))
    X, y = TABLE.X.astype(float), TABLE.y.astype(float)
    direct = np.mean((X[5:] @ coef[0, :4] + coef[0, 4] - y[5:]) ** 2)
    assert error_outside_support(
        coef, TABLE.moments, 30, X[None, :5], y[None, :5]
    ) == pytest.approx(direct)
