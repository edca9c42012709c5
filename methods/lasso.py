"""Lasso, its weight chosen by cross-validation with up to 5 folds."""

from typing import Any

from sklearn.linear_model import Lasso as FixedLasso
from sklearn.linear_model import LassoCV

from benchmark.plugins.scikit import ScikitLinearMethod


class Lasso(ScikitLinearMethod):
    def estimator(self, shots: int) -> Any:
        return LassoCV(cv=min(5, shots)) if shots > 1 else FixedLasso()
