"""A scikit-learn regressor for a handful of rows."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import MultiOutputMixin, RegressorMixin
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted

from benchmark.data.table import Array
from benchmark.errors import BenchError
from benchmark.estimator.base import FewShotEstimator
from benchmark.estimator.equation import Equation, with_mean_and_scale
from benchmark.estimator.solvers import Uncertainty, open_solver


class FewShotRegressor(MultiOutputMixin, RegressorMixin, FewShotEstimator):
    """Linear regression from two rows up, with a prior that was learned on other tables.

    It takes arrays or data frames in any units, with categories and missing values. Given C
    targets, it fits each alone, and `coef_`, `intercept_`, `penalties_` and `bounds_` gain a first
    axis of C.

    Parameters
    ----------
    model : a file from `bench pretrain` or `bench run --export`; by default the shipped weights.
    plugins : folders that hold the method of a model of your own.
    categorical : names or positions of columns whose numbers are only labels.
    clip : hold predictions within `bounds_`. If false, they follow the equation however far.

    Attributes
    ----------
    features_ : (F,) names: one for each column, or "column=level" for each level of a category.
    coef_ : (F,) in the target's units for one unit of the feature.
    intercept_ : float
    penalties_ : (F,) ridge weights on the standardised features; infinite for unused ones.
    used_ : (F,) false for the columns in `left_out_`.
    bounds_ : the lowest and highest prediction.
    left_out_ : why each unused column, such as an identifier or a date, is unused.
    """

    def __init__(
        self,
        *,
        model: str | Path | None = None,
        plugins: Sequence[str | Path] = (),
        categorical: Sequence[str | int] = (),
        clip: bool = True,
    ) -> None:
        self.model = model
        self.plugins = plugins
        self.categorical = categorical
        self.clip = clip

    def fit(self, X: Any, y: Any, unlabelled: Any = None) -> Self:
        """`unlabelled` holds more rows like `X`, such as those to predict. They improve the fit."""
        self._check_target_given(y)
        y = check_array(y, ensure_2d=False, dtype=float, input_name="y", copy=True)
        self.solver_ = open_solver(self.model, self.plugins, self._fit_features(X, y, unlabelled))
        self.y_, self._targets = y.reshape(len(y), -1), 0 if y.ndim == 1 else slice(None)
        self.equations_ = [Equation.fit(self.solver_, self.x_, target) for target in self.y_.T]
        coef, intercept = self._in_users_units(np.stack([one.coef for one in self.equations_]))
        penalties = np.stack([one.penalties for one in self.equations_])
        self.coef_, self.intercept_ = coef[self._targets], intercept[self._targets]
        self.penalties_ = self._by_feature(penalties, np.inf)[self._targets]
        self.bounds_ = np.array([one.bounds for one in self.equations_])[self._targets]
        return self

    def predict(self, X: Any) -> Array:
        return self._predict(self._queries(X))

    def predict_interval(self, X: Any, level: float = 0.9) -> Array:
        """(Q, 2) or (Q, C, 2): the ends of intervals that hold about `level` of new targets."""
        x, level = self._queries(X), checked_level(level)
        half = [known.of_predictions(x, level) * scale for known, scale in self._uncertainties()]
        return around(self._predict(x), np.column_stack(half)[:, self._targets])

    def coef_interval(self, level: float = 0.9) -> Array:
        """(F, 2) or (C, F, 2): intervals for the coefficients that very many rows would give."""
        check_is_fitted(self, "coef_")
        level = checked_level(level)
        half = np.stack([known.of_slopes(level) * scale for known, scale in self._uncertainties()])
        varies = np.ptp(self.solver_.rows, axis=0) > 0  # of the others nothing is known
        half = np.where(varies, half / self.encoder_.scales_, np.inf)
        return around(self.coef_, self._by_feature(half, np.inf)[self._targets])

    def _predict(self, x: Array) -> Array:
        values = [equation.predict(x, clip=self.clip) for equation in self.equations_]
        return np.column_stack(values)[:, self._targets]

    def _uncertainties(self) -> Iterator[tuple[Uncertainty, float]]:
        """Each target's, with the scale that turns it into that target's units."""
        for y, _, scale in map(with_mean_and_scale, self.y_.T):
            yield self.solver_.uncertainty(self.x_, y), scale


def checked_level(level: float) -> float:
    if not 0 < level < 1:
        raise BenchError(f"The level must lie between 0 and 1, as 0.9 does; it is {level}.")
    return level


def around(centre: Array, half: Array) -> Array:
    return np.stack([centre - half, centre + half], -1)
