"""Predict the support set's commonest class. Episodes are balanced, so this scores chance."""

from typing import Self

import numpy as np

from benchmark import Method
from benchmark.data.table import Array


class Majority(Method):
    kinds = ("classification", "image", "graph")

    def fit_support(self, X: Array, y: Array) -> Self:
        self.shares_ = np.bincount(y) / len(y)
        return self

    def predict(self, X: Array) -> Array:
        return np.full(len(X), self.shares_.argmax())

    def predict_proba(self, X: Array) -> Array:
        return np.tile(self.shares_, (len(X), 1))
