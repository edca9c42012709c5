"""Untrained ridge: one weight, 1 + the support rows' mean squared norm, on the bias too."""

from typing import Self

import numpy as np

from benchmark import LinearMethod
from benchmark.data.table import Array


class Scaled(LinearMethod):
    """The reference that a meta-learner must beat for its training to have earned anything."""

    def fit_support(self, X: Array, y: Array) -> Self:
        rows = np.column_stack([X, np.ones(len(X))])
        penalty = np.square(rows).sum(1).mean()
        if len(rows) < rows.shape[1]:
            coef = rows.T @ np.linalg.solve(rows @ rows.T + penalty * np.eye(len(rows)), y)
        else:
            coef = np.linalg.solve(rows.T @ rows + penalty * np.eye(rows.shape[1]), rows.T @ y)
        self.coef_, self.intercept_ = coef[:-1], coef[-1]
        return self
