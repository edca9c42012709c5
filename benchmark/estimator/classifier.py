"""A scikit-learn classifier for a handful of rows."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from sklearn.base import ClassifierMixin
from sklearn.utils import check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from benchmark.data.table import Array
from benchmark.data.targets import MAX_CLASSES
from benchmark.errors import BenchError
from benchmark.estimator.base import FewShotEstimator
from benchmark.estimator.solvers import as_array, one_task
from benchmark.models.log_odds import WithLogOdds, probability
from benchmark.models.profile import Profile
from benchmark.pretraining.weights import SHIPPED, load_weights


class FewShotClassifier(ClassifierMixin, FewShotEstimator):
    """Linear log odds from one row a class up, with a prior that was learned on other tables.

    Its input, `categorical`, `features_`, `used_` and `left_out_` are as in `FewShotRegressor`.

    Parameters
    ----------
    model : a file from `bench pretrain`; by default the shipped weights.

    Attributes
    ----------
    classes_ : (K,)
    coef_ : (K, F) log odds of each class against the rest; for two classes (1, F), of the second.
    intercept_ : (K,) or (1,)
    penalties_ : like `coef_`; ridge weights on the standardised features.
    """

    def __init__(
        self, *, model: str | Path | None = None, categorical: Sequence[str | int] = ()
    ) -> None:
        self.model = model
        self.categorical = categorical

    def fit(self, X: Any, y: Any, unlabelled: Any = None) -> Self:
        """`unlabelled` holds more rows like `X`, such as those to predict. They improve the fit."""
        self._check_target_given(y)
        y = column_or_1d(check_array(y, ensure_2d=False, dtype=None, input_name="y"), warn=True)
        check_classification_targets(y)
        rows = self._fit_features(X, y, unlabelled)
        self.classes_, self.y_ = np.unique(y, return_inverse=True)
        if not 2 <= len(self.classes_) <= MAX_CLASSES:
            found = "1 class" if len(self.classes_) == 1 else f"{len(self.classes_):,} classes"
            raise BenchError(f"The target has {found}, and must have 2 to {MAX_CLASSES}.")
        weights = load_weights(SHIPPED if self.model is None else Path(self.model))
        if weights is None:
            raise BenchError(f"Classes need weights from bench pretrain, and {self.model} is not.")
        (network,) = weights.networks["classes"]
        assert isinstance(network, WithLogOdds)
        self.solver_ = OddsSolver(network, Profile.of_sample(one_task(rows)), len(self.classes_))
        self.odds_, penalties = self.solver_.fit(self.x_, self.y_)
        self.coef_, self.intercept_ = self._in_users_units(self.odds_)
        self.penalties_ = self._by_feature(penalties, np.inf)
        return self

    def predict_proba(self, X: Any) -> Array:
        """(Q, K), in the order of `classes_`."""
        values = torch.from_numpy(log_odds(self._queries(X), self.odds_))
        chances = probability(values, len(self.y_)).numpy()
        if len(self.classes_) > 2:  # that one fit says yes and all the others no
            chances = chances / (1 - chances)
        return chances / chances.sum(1, keepdims=True)

    def predict(self, X: Any) -> Array:
        likeliest = self.predict_proba(X).argmax(1)
        return self.classes_[likeliest]


class OddsSolver:
    """Fits any labelled rows of the table that `profile` describes."""

    def __init__(self, network: WithLogOdds, profile: Profile, classes: int) -> None:
        self.network, self.profile, self.classes = network, profile, classes

    def fit(self, x: Array, y: Array) -> tuple[Array, Array]:
        """Coefficients (K or 1, M + 1) and penalties (K or 1, M)."""
        coefs, penalties = [], []
        for label in range(self.classes) if self.classes > 2 else [1]:
            # Fitting the class and its complement makes the order of the classes irrelevant.
            labels = torch.from_numpy(np.array([y == label, y != label], np.float32))
            coef, ridge = self.network.log_odds(one_task(x).expand(2, -1, -1), labels, self.profile)
            coefs.append(as_array((coef[:1] - coef[1:]) / 2))
            ridge = ridge[:, :-1].log().mean(0, keepdim=True).exp()
            penalties.append(as_array(ridge.where(self.profile.inverse_scale > 0, torch.inf)))
        return np.stack(coefs), np.stack(penalties)


def log_odds(x: Array, coef: Array) -> Array:
    """(Q, K)"""
    values = x @ coef[:, :-1].T + coef[:, -1]
    return values if len(coef) > 1 else np.hstack([-values, values])
