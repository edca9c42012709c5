"""Methods made of scikit-learn estimators."""

import warnings
from copy import deepcopy
from typing import Any, Self

import sklearn
from sklearn.base import ClassifierMixin
from sklearn.exceptions import ConvergenceWarning

from benchmark.data.episodes import Episodes
from benchmark.data.table import Array
from benchmark.plugins.method import LinearMethod, Method, Predictions


class ScikitMethod(Method):
    """Fits a fresh estimator to each support set."""

    def estimator(self, shots: int) -> Any:
        raise NotImplementedError

    def fit_support(self, X: Array, y: Array) -> Self:
        self.model_ = self.estimator(len(y))
        self.model_.fit(X, y)
        return self

    def predict(self, X: Array) -> Array:
        return self.model_.predict(X)

    def predict_episodes(self, batch: Episodes) -> Predictions:
        # Episodes are finite, and parameters were checked before the run.
        checks = sklearn.config_context(assume_finite=True, skip_parameter_validation=True)
        # A handful of rows makes these warnings the rule, on thousands of episodes.
        with checks, warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return super().predict_episodes(batch)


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
        self.needs_seed = template.get_params().get("random_state", 0) is None

    def estimator(self, shots: int) -> Any:
        model = deepcopy(self.template)  # never fitted, and `clone` costs a fifth of a small fit
        if self.needs_seed:
            model.random_state = self.setting.seed
        return model


class ImportedClassifier(ScikitClassifier, ImportedRegressor):
    pass


def imported(template: Any) -> Method:
    classifies = isinstance(template, ClassifierMixin)
    return (ImportedClassifier if classifies else ImportedRegressor)(template)
