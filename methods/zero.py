"""Predict 0, the table's mean. Under `--target-scale table` its error is about 1."""

from typing import Self

import numpy as np

from benchmark import LinearMethod
from benchmark.data.table import Array


class Zero(LinearMethod):
    kinds = ("table", "multi-target", "function", "molecule")

    def fit_support(self, X: Array, y: Array) -> Self:
        self.coef_, self.intercept_ = np.zeros(X.shape[1]), 0.0
        return self
