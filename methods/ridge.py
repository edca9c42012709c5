"""Ridge regression, its weight chosen by leave-one-out from 0.1, 1 and 10."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field, PositiveFloat

from benchmark.data.table import Array
from benchmark.plugins.method import BatchedLinearMethod


@dataclass(kw_only=True)
class Ridge(BatchedLinearMethod):
    """scikit-learn's `RidgeCV`, for all episodes at once."""

    alphas: PositiveFloat | Annotated[tuple[PositiveFloat, ...], Field(min_length=1)] = (
        0.1,
        1.0,
        10.0,
    )

    def solve(self, X: Array, y: Array) -> Array:  # (E, N, M), (E, N) -> (E, M + 1)
        x_mean, y_mean = X.mean(1, keepdims=True), y.mean(1, keepdims=True)
        u, s, vt = np.linalg.svd(X - x_mean, full_matrices=False)  # (E, N, K), (E, K), (E, K, M)
        projected = ((y - y_mean)[:, None] @ u)[:, 0]  # (E, K)
        alphas = np.atleast_1d(self.alphas)
        kept = s[..., None] ** 2 / (s[..., None] ** 2 + alphas)  # (E, K, A)
        residuals = (y - y_mean)[..., None] - u @ (kept * projected[..., None])  # (E, N, A)
        slack = np.maximum(1 - 1 / y.shape[1] - u**2 @ kept, np.finfo(float).tiny)
        best = alphas[np.square(residuals / slack).mean(1).argmin(1), None]  # (E, 1)
        coef = (s / (s**2 + best) * projected)[:, None] @ vt  # (E, 1, M)
        return np.column_stack([coef[:, 0], y_mean - (x_mean * coef).sum(2)])
