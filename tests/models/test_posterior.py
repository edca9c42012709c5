import numpy as np
import pytest
import torch
from sklearn.linear_model import Ridge

from benchmark.models.posterior import Posterior


@pytest.mark.parametrize(("rows", "columns"), [(4, 9), (12, 3)])
def test_both_forms_agree_with_refitted_ridge(rows, columns):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(rows, columns)), rng.normal(size=rows)
    mean, variance, noise = rng.normal(size=columns), rng.uniform(0.1, 2, columns), 0.4

    def ridge(x, y):
        fit = Ridge(noise, fit_intercept=False).fit(x * variance**0.5, y - x @ mean)
        return mean + fit.coef_ * variance**0.5

    arrays = (x, y, mean, variance, np.array([noise]))
    posterior = Posterior.of(*(torch.tensor(array)[None] for array in arrays))
    left_out = [y[i] - x[i] @ ridge(np.delete(x, i, 0), np.delete(y, i)) for i in range(rows)]
    np.testing.assert_allclose(posterior.coef[0], ridge(x, y))
    np.testing.assert_allclose(posterior.left_out[0], left_out)
    precision = x.T @ x / noise + np.diag(1 / variance)
    np.testing.assert_allclose(posterior.covariance()[0], np.linalg.inv(precision))
