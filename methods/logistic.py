"""Logistic regression with scikit-learn's default penalty."""

from typing import Any

from sklearn.linear_model import LogisticRegression

from benchmark.plugins.scikit import ScikitClassifier


class Logistic(ScikitClassifier):
    def estimator(self, shots: int) -> Any:
        return LogisticRegression()
