"""Elastic net, its weight chosen by cross-validation with up to 5 folds."""

from typing import Any

from sklearn.linear_model import ElasticNet, ElasticNetCV

from benchmark.plugins.scikit import ScikitLinearMethod


class Elastic(ScikitLinearMethod):
    def estimator(self, shots: int) -> Any:
        return ElasticNetCV(cv=min(5, shots)) if shots > 1 else ElasticNet()
