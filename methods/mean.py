"""Predict the mean of the support set."""

from typing import Self

import numpy as np

from benchmark import LinearMethod
from benchmark.data.table import Array


class Mean(LinearMethod):
    kinds = ("table", "multi-target", "function", "molecule")

    def fit_support(self, X: Array, y: Array) -> Self:
        self.coef_, self.intercept_ = np.zeros(X.shape[1]), y.mean()
        return self
