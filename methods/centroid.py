"""Predict the class whose support rows have the nearest mean."""

from typing import Self

import numpy as np

from benchmark import Method
from benchmark.data.table import Array


class Centroid(Method):
    kinds = ("classification", "image")

    def fit_support(self, X: Array, y: Array) -> Self:
        self.centroids_ = np.stack([X[y == label].mean(0) for label in range(y.max() + 1)])
        return self

    def predict(self, X: Array) -> Array:
        return (np.square(self.centroids_).sum(1) - 2 * X @ self.centroids_.T).argmin(1)
