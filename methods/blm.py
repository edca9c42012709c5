"""A Bayesian linear model that maximises the evidence (Tipping 2001)."""

from typing import Any

from sklearn.linear_model import BayesianRidge

from benchmark.plugins.scikit import ScikitLinearMethod


class BLM(ScikitLinearMethod):
    def estimator(self, shots: int) -> Any:
        return BayesianRidge()
