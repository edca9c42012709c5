import numpy as np
import pytest
import torch
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF
from sklearn.linear_model import Ridge

from benchmark.models.ridge import kernel_predict, solve_ridge


@pytest.mark.parametrize(("rows", "columns"), [(3, 20), (20, 3), (5, 5)])
def test_both_solves_equal_scikit_learn_on_rescaled_columns(rows, columns):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(rows, columns)), rng.normal(size=rows)
    penalties, mean = rng.uniform(0.1, 5, columns), rng.normal(size=columns)
    fit = Ridge(1.0, fit_intercept=False).fit(x / np.sqrt(penalties), y - x @ mean)
    coef = solve_ridge(*(torch.tensor(a)[None] for a in (x, y, penalties, mean)))
    np.testing.assert_allclose(coef[0], mean + fit.coef_ / np.sqrt(penalties))


def test_autocast_does_not_reach_the_solve():
    torch.manual_seed(0)
    arguments = torch.randn(2, 5, 30), torch.randn(2, 5), torch.full((2, 30), 1e-3)
    with torch.autocast("cpu", torch.bfloat16):
        inside = solve_ridge(*arguments)
    assert torch.equal(inside, solve_ridge(*arguments))


def test_kernel_prediction_is_a_gaussian_process_mean():
    torch.manual_seed(0)
    x, y, query = (torch.randn(1, *shape).double() for shape in [(6, 3), (6, 2), (4, 3)])
    ours = kernel_predict(
        lambda a, b: (-(torch.cdist(a, b) ** 2) / 2).exp(), x, y, query, torch.tensor(0.3)
    )
    reference = GaussianProcessRegressor(RBF(), alpha=0.3, optimizer=None).fit(x[0], y[0])
    np.testing.assert_allclose(ours[0], reference.predict(query[0]), atol=1e-4)
