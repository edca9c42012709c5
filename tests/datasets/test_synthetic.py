import numpy as np
import pytest

from benchmark.data.suites import load_suite


def test_least_squares_recovers_the_true_coefficients_and_the_noise():
    suite = load_suite("synthetic")
    assert (len(suite.tables), suite.shares) == (100, (0.1, 0.2))
    variances = []
    for table in suite.tables:
        assert table.X.shape == (100, 10)
        coef, squares, *_ = np.linalg.lstsq(table.X, table.y)
        np.testing.assert_allclose(coef, table.true_coef, atol=0.02)
        variances.append(squares / 90)
    assert np.mean(variances) == pytest.approx(1e-3, rel=0.05)


def test_three_classes_with_features_permuted_in_each_task():
    coefs = [table.true_coef for table in load_suite("synthetic").tables]
    classes = {tuple(np.sort(coef[coef != 0])) for coef in coefs}
    assert sorted(map(len, classes)) == [1, 2, 3]
    assert np.any(coefs, axis=0).all()


def test_the_seed_decides_the_tasks():
    first, again, other = (load_suite("synthetic", seed=s).tables[0].digest for s in (1, 1, 2))
    assert first == again != other
