"""A linear model with automatic relevance determination (MacKay 1994)."""

from typing import Any

from sklearn.linear_model import ARDRegression, Ridge

from benchmark.plugins.scikit import ScikitLinearMethod


class ARD(ScikitLinearMethod):
    def estimator(self, shots: int) -> Any:
        return ARDRegression() if shots > 1 else Ridge()  # ARD refuses one row; Ridge returns it
