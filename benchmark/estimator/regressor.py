"""A scikit-learn regressor for a handful of rows."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags, check_array, check_consistent_length, column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data

from benchmark.data.encoding import Encoder
from benchmark.data.table import Array
from benchmark.errors import BenchError, unknown
from benchmark.estimator.equation import Equation, standardise_target
from benchmark.estimator.solvers import open_solver

MOST_CELLS = 10_000_000  # labelled rows times encoded features
MOST_UNLABELLED = 2000  # more are thinned: they would add time and no accuracy


class FewShotRegressor(RegressorMixin, BaseEstimator):
    """Linear regression from two rows up, with a prior that was learned on other tables.

    It takes arrays or data frames in any units, with categories and missing values.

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
        frame = self._frame(X, reset=True)
        if y is None:
            raise BenchError("FewShotRegressor requires y to be passed, but the target y is None.")
        y = column_or_1d(check_array(y, ensure_2d=False, dtype=float, input_name="y"), warn=True)
        check_consistent_length(frame, y)
        if len(y) < 2:
            raise BenchError(f"It takes at least 2 rows with a target, not {len(y)} sample.")
        if unlabelled is not None and len(unlabelled):
            more = self._frame(unlabelled).set_axis(frame.columns, axis=1)
            more = more.iloc[:: -(-len(more) // MOST_UNLABELLED)]
            frame = pd.concat([frame, more], ignore_index=True).infer_objects()

        encoder = Encoder(categorical=self._categorical_names(frame)).fit(frame)
        if len(y) * len(encoder.features_) > MOST_CELLS:
            raise BenchError(
                f"{len(y):,} rows times {len(encoder.features_):,} features are over the limit "
                f"of {MOST_CELLS:,}. With so many rows, use RidgeCV."
            )
        self.encoder_, self.y_ = encoder, y.copy()
        rows = self._encode(frame)
        self.x_ = rows[: len(y)]
        self.solver_ = open_solver(self.model, self.plugins, rows)
        self.equation_ = Equation.fit(self.solver_, self.x_, y)
        self._name_features(frame)
        self.coef_ = self._by_feature(self.equation_.slopes[:-1] / encoder.scales_, 0.0)
        self.intercept_ = float(self.equation_.intercept - self.coef_[self.used_] @ encoder.means_)
        self.penalties_ = self._by_feature(self.equation_.penalties[:-1], np.inf)
        self.bounds_, self.left_out_ = self.equation_.bounds, encoder.left_out_
        return self

    def predict(self, X: Any) -> Array:
        check_is_fitted(self, "coef_")
        return self.equation_.predict(self._encode(self._frame(X)), clip=self.clip)

    def predict_interval(self, X: Any, level: float = 0.9) -> Array:
        """(Q, 2) lower and upper ends of intervals that hold about `level` of new targets."""
        check_is_fitted(self, "coef_")
        x, (y, _, scale) = self._encode(self._frame(X)), standardise_target(self.y_)
        half = self.solver_.uncertainty(self.x_, y).of_predictions(x, checked_level(level))
        return around(self.equation_.predict(x, clip=self.clip), half * scale)

    def coef_interval(self, level: float = 0.9) -> Array:
        """(F, 2) ends of intervals for the coefficients that very many rows would give."""
        check_is_fitted(self, "coef_")
        y, _, scale = standardise_target(self.y_)
        half = self.solver_.uncertainty(self.x_, y).of_slopes(checked_level(level))[:-1]
        half = np.where(np.ptp(self.solver_.rows[:, :-1], axis=0) > 0, half * scale, np.inf)
        with np.errstate(invalid="ignore"):  # of a constant column nothing is known
            half = np.nan_to_num(half / self.encoder_.scales_, nan=np.inf, posinf=np.inf)
        return around(self.coef_, self._by_feature(half, np.inf))

    def _frame(self, X: Any, *, reset: bool = False) -> pd.DataFrame:
        checked = X
        if not isinstance(X, pd.DataFrame) or X.empty:
            mixed = isinstance(X, list | tuple) and np.asarray(X).dtype.kind == "U"
            checked = check_array(X, dtype=object if mixed else None, ensure_all_finite=False)
        validate_data(self, X, reset=reset, skip_check_array=True)
        if isinstance(checked, pd.DataFrame):
            return checked
        default = [f"x{position}" for position in range(checked.shape[1])]
        frame = pd.DataFrame(checked, columns=getattr(self, "feature_names_in_", default))
        return frame.infer_objects() if checked.dtype == object else frame

    def _encode(self, frame: pd.DataFrame) -> Array:
        """With a last column of zeros, so that a table with no usable column still has one."""
        return np.pad(self.encoder_.transform(frame), ((0, 0), (0, 1)))

    def _categorical_names(self, frame: pd.DataFrame) -> list[str]:
        names = [str(name) for name in frame.columns]
        known = {name: name for name in names} | dict(enumerate(names))
        asked = [self.categorical] if isinstance(self.categorical, str) else self.categorical
        for column in asked:
            if column not in known:
                raise unknown("categorical column", str(column), names)
        return [known[column] for column in asked]

    def _name_features(self, frame: pd.DataFrame) -> None:
        """A column that is left out keeps its place, so `coef_` lines up with numeric input."""
        encoder = self.encoder_
        unused = np.setdiff1d(np.arange(frame.shape[1]), encoder.sources_)
        order = np.argsort(np.append(encoder.sources_, unused), kind="stable")
        names = [*encoder.features_, *(str(frame.columns[position]) for position in unused)]
        self.features_ = np.array(names, object)[order]
        self.used_ = order < len(encoder.features_)

    def _by_feature(self, values: Array, unused: float) -> Array:
        full = np.full(len(self.features_), unused)
        full[self.used_] = values
        return full

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.string = True
        return tags


def checked_level(level: float) -> float:
    if not 0 < level < 1:
        raise BenchError(f"The level must lie between 0 and 1, as 0.9 does; it is {level}.")
    return level


def around(centre: Array, half: Array) -> Array:
    return np.column_stack([centre - half, centre + half])
