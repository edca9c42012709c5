import numpy as np
import pytest

from benchmark.data.sources import Classes, Examples, Waves

POOL = Classes(name="pool", X=np.arange(60, dtype=np.float32)[:, None], y=np.arange(60) % 6, ways=3)


def test_class_episodes_are_balanced_disjoint_and_consistently_labelled():
    draw = POOL.draw(np.random.default_rng(0), shots=2, queries=1000, count=50)
    rows, labels = (
        np.hstack([draw.support_rows, draw.query_rows]),
        np.hstack([draw.support_y, draw.query_y]),
    )
    for own, label, support in zip(rows, labels, draw.support_y, strict=True):
        assert len(set(own)) == 30
        assert len(set(zip(POOL.y[own], label, strict=True))) == 3
        assert np.bincount(support).tolist() == [2, 2, 2]
    assert set(draw.query_y[:, 0]) == {0, 1, 2}, "a query's position must not tell its class"
    np.testing.assert_array_equal(draw.query_x[..., 0], draw.query_rows)


@pytest.mark.parametrize("source", [POOL, Examples(name="e", X=POOL.X, y=POOL.X), Waves(name="w")])
def test_the_number_of_queries_does_not_change_the_support(source):
    few, many = (source.draw(np.random.default_rng(0), 3, queries, 1) for queries in (3, 20))
    np.testing.assert_array_equal(few.support_x, many.support_x)


def test_waves_have_the_published_distribution():
    def power(waves):
        draw = waves.draw(np.random.default_rng(0), 5, 20, 5000)
        return np.mean(draw.support_y**2), np.mean(draw.query_y**2), np.abs(draw.query_x).max()

    waves = Waves(name="sine")
    expected = (5**3 - 0.1**3) / (3 * 4.9) / 2  # E[A^2] / 2
    assert power(waves) == pytest.approx((expected, expected, 5), rel=0.03)
    shifted = waves.shifted()
    assert power(shifted["noise_2"]) == pytest.approx((expected + 4, expected, 5), rel=0.03)
    assert power(shifted["amplitude_10"]) == pytest.approx((50, 50, 5), rel=0.03)
    assert power(shifted["wide"]) == pytest.approx((expected, expected, 10), rel=0.03)
