"""Least-squares classification, its ridge weight chosen by leave-one-out."""

from typing import Any

from sklearn.linear_model import RidgeClassifierCV

from benchmark.plugins.scikit import ScikitClassifier


class RidgeClassifier(ScikitClassifier):
    def estimator(self, shots: int) -> Any:
        return RidgeClassifierCV()
