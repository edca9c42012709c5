import lightgbm
import numpy as np
import pytest
from fastridge import RidgeEM
from sklearn import linear_model

from benchmark.methods.gb import GB
from benchmark.methods.rem import REM
from benchmark.methods.ridge import Ridge
from benchmark.methods.scaled import Scaled

SHAPES = [(3, 1), (3, 20), (5, 4), (10, 10), (10, 190), (60, 5)]


def problems(rows, features, count=10):
    rng = np.random.default_rng([rows, features])
    for _ in range(count):
        X = rng.normal(size=(rows + 8, features))
        y = X[:, 0] + rng.normal(size=len(X)) + 1
        yield X[:rows], y[:rows], X[rows:]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("method", "reference", "tolerance"),
    [
        (Ridge(), linear_model.RidgeCV(), 1e-7),
        (Ridge(alphas=2.0), linear_model.Ridge(2.0), 1e-7),
        (REM(), RidgeEM(normalize=False), 1e-4),
    ],
    ids=["ridge", "fixed ridge", "rem"],
)
def test_batched_solvers_equal_their_references(method, reference, tolerance, shape):
    for X, y, queries in problems(*shape):
        expected = reference.fit(X, y).predict(queries)
        np.testing.assert_allclose(
            method.fit_support(X, y).predict(queries), expected, atol=tolerance
        )


@pytest.mark.parametrize("shape", SHAPES)
def test_scaled_is_ridge_with_a_penalised_bias(shape):
    [(X, y, _)] = problems(*shape, count=1)
    reference = linear_model.Ridge(1 + (X**2).sum(1).mean(), fit_intercept=False)
    fit = Scaled().fit_support(X, y)
    expected = reference.fit(np.c_[X, np.ones(len(X))], y).coef_
    np.testing.assert_allclose([*fit.coef_, fit.intercept_], expected)


@pytest.mark.parametrize("rows", [3, 10, 39, 60])
def test_gb_equals_lightgbm_with_its_defaults(rows):
    [(X, y, queries)] = problems(rows, 4, count=1)
    expected = lightgbm.train({"verbosity": -1, "num_threads": 1}, lightgbm.Dataset(X, y)).predict(
        queries
    )
    np.testing.assert_allclose(GB().fit_support(X, y).predict(queries), expected, atol=1e-6)


def test_gb_with_single_row_leaves_splits_three_rows():
    X, y = np.array([[1.0], [2.0], [3.0]]), np.array([0.0, 1.0, 2.0])
    np.testing.assert_allclose(GB(min_rows=1).fit_support(X, y).predict(X), y, atol=1e-3)
