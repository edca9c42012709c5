"""Methods made of scikit-learn estimators."""

import warnings
from typing import Any, Self

import sklearn
from sklearn.base import ClassifierMixin, clone
from sklearn.exceptions import ConvergenceWarning

from benchmark.data.table import Array
from benchmark.plugins.method import LinearMethod, Method


class ScikitMethod(Method):
    """Fits a fresh estimator to each support set."""

    def estimator(self, shots: int) -> Any:
        raise NotImplementedError

    def fit_support(self, X: Array, y: Array) -> Self:
        with sklearn.config_context(assume_finite=True), warnings.catch_warnings():
            # A handful of rows makes these the rule, on thousands of episodes.
            warnings.simplefilter("ignore", ConvergenceWarning)
            self.model_ = self.estimator(len(y))
            self.model_.fit(X, y)
        return self

    def predict(self, X: Array) -> Array:
        return self.model_.predict(X)


class ScikitLinearMethod(LinearMethod, ScikitMethod):
    def fit_support(self, X: Array, y: Array) -> Self:
        super().fit_support(X, y)
        self.coef_, self.intercept_ = self.model_.coef_, self.model_.intercept_
        return self


class ScikitClassifier(ScikitMethod):
    kinds = ("classification", "image")

    @property
    def predict_proba(self) -> Any:
        """Absent if the classifier has none."""
        return self.model_.predict_proba


class ImportedRegressor(ScikitMethod):
    """An estimator named by its import path. It is seeded unless it is given a `random_state`."""

    def __init__(self, template: Any) -> None:
        self.template = template

    def estimator(self, shots: int) -> Any:
        model = clone(self.template)
        if model.get_params().get("random_state", 0) is None:
            model.set_params(random_state=self.setting.seed)
        return model


class ImportedClassifier(ScikitClassifier, ImportedRegressor):
    pass


def imported(template: Any) -> Method:
    classifies = isinstance(template, ClassifierMixin)
    return (ImportedClassifier if classifies else ImportedRegressor)(template)
