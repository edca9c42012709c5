"""Turn a frame into numbers: impute, standardise and one-hot encode (the paper's section 4.2.1)."""

from collections.abc import Collection, Sequence
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike

from benchmark.data.columns import (
    Role,
    as_labels,
    as_numbers,
    is_numeric,
    role_of_labels,
    role_of_numbers,
)
from benchmark.data.limits import check_limit
from benchmark.data.table import Array, Table
from benchmark.errors import BenchError, unknown

BLOCK_CELLS = 100_000  # standardised at once


def mean_and_scale(values: Array, dtype: DTypeLike = float) -> tuple[float, float]:
    """Mean and standard deviation once gaps hold the mean; the scale of a constant is infinite.

    Values that differ only by the rounding of `dtype` are constant: dividing by their spread
    would turn that rounding into a feature.
    """
    known = values[~np.isnan(values)]
    low, high = float(known.min()), float(known.max())
    size = max(-low, high)
    if high - low <= size * (5e-7 if dtype == np.float32 else 1e-13):
        return low, np.inf
    known /= size  # squares of 1e200 or 1e-200 would leave the range of floats
    mean = known.sum() / len(known)
    known -= mean
    return float(mean * size), float(np.sqrt(np.square(known).sum() / len(values)) * size)


class Encoder:
    """Learns each column's role, mean, scale and levels, and encodes any rows with them.

    `categorical` names columns that are categories whatever they hold. With `trust_types`,
    numeric columns are numeric and all others categories, and only empty ones are left out.

    Fitted state, with one entry for each encoded feature, in the order of the columns:
    `features_` (names), `numeric_` (False for one-hot), `sources_` (position of its column),
    `means_` and `scales_`. A feature is `(raw - mean) / scale`, so a coefficient in the user's
    units is `coef / scales_`. One-hot features have mean 0 and scale 1. A constant column has an
    infinite scale, and so is 0 in every row. `roles_` and `left_out_` are keyed by column name.
    """

    def __init__(self, *, categorical: Collection[str] = (), trust_types: bool = False) -> None:
        self.categorical = categorical
        self.trust_types = trust_types

    def fit(self, frame: pd.DataFrame) -> Self:
        columns = _Columns(frame)
        self.roles_: dict[str, Role] = {}
        self.levels_: dict[int, list[str]] = {}
        self.modes_: dict[int, int] = {}
        features: list[tuple[str, int, float, float]] = []
        for position, name in enumerate(columns.names):
            role, numbers = self._type_column(columns, position)
            self.roles_[name] = role
            if role == Role.NUMERIC and numbers is not None:
                features.append(
                    (name, position, *mean_and_scale(numbers, columns.dtypes[position]))
                )
            elif role == Role.CATEGORY:
                codes, levels = as_labels(columns.series(position))
                self.levels_[position] = levels
                self.modes_[position] = int(np.bincount(codes[codes >= 0]).argmax())
                features += [(f"{name}={level}", position, 0.0, 1.0) for level in levels]
        self.features_ = tuple(feature[0] for feature in features)
        self.sources_ = np.array([feature[1] for feature in features], int)
        self.means_ = np.array([feature[2] for feature in features])
        self.scales_ = np.array([feature[3] for feature in features])
        self.numeric_ = np.array([source not in self.levels_ for source in self.sources_], bool)
        self.n_columns_ = len(columns.names)
        self._check_width(columns.names)
        return self

    def transform(self, frame: pd.DataFrame, dtype: DTypeLike = np.float64) -> Array:
        """(rows, features). Columns go by position. An unseen level is 0 in all of its features."""
        columns = _Columns(frame)
        if len(columns.names) != self.n_columns_:
            raise BenchError(f"Expected {self.n_columns_} columns, not {len(columns.names)}.")
        encoded = np.zeros((len(frame), len(self.features_)), dtype)
        numeric, stride = np.flatnonzero(self.numeric_), 1 + BLOCK_CELLS // max(1, len(frame))
        for some in (numeric[first : first + stride] for first in range(0, len(numeric), stride)):
            values = (columns.block(self.sources_[some]) - self.means_[some]) / self.scales_[some]
            values[np.isnan(values)] = 0
            encoded[:, some] = values
        for position, levels in self.levels_.items():
            codes, labels = as_labels(columns.series(position))
            places = {level: place for place, level in enumerate(levels)}
            codes = np.array([*(places.get(x, -1) for x in labels), self.modes_[position]])[codes]
            rows = np.flatnonzero(codes >= 0)
            encoded[rows, np.searchsorted(self.sources_, position) + codes[rows]] = 1
        return encoded

    @property
    def left_out_(self) -> dict[str, str]:
        """Why each unused column is unused."""
        used = (Role.NUMERIC, Role.CATEGORY)
        return {name: role.value for name, role in self.roles_.items() if role not in used}

    def _type_column(self, columns: "_Columns", position: int) -> tuple[Role, Array | None]:
        name = columns.names[position]
        declared = name in self.categorical or (
            self.trust_types and not is_numeric(columns.dtypes[position])
        )
        numbers = None if declared else columns.numbers(position)
        if numbers is not None:
            if np.isnan(numbers).all():
                return Role.EMPTY, None
            return Role.NUMERIC if self.trust_types else role_of_numbers(name, numbers), numbers
        series = columns.series(position)
        if series.isna().all():
            return Role.EMPTY, None
        return Role.CATEGORY if declared else role_of_labels(series), None

    def _check_width(self, names: list[str]) -> None:
        hint = ""
        if self.levels_:
            widest = max(self.levels_, key=lambda position: len(self.levels_[position]))
            hint = f" Column {names[widest]!r} has the most levels, {len(self.levels_[widest]):,}."
        check_limit("encoded features", len(self.features_), hint)


class _Columns:
    """A frame's columns by position. Making a Series costs more than encoding a short column."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame
        self.names = [str(name) for name in frame.columns]
        self.dtypes = list(frame.dtypes)
        is_short = len(frame) < 10_000
        plain = [is_short and isinstance(d, np.dtype) and is_numeric(d) for d in self.dtypes]
        self.places = np.where(plain, np.cumsum(plain) - 1, -1)  # in `matrix`
        self.matrix = (frame if all(plain) else frame.loc[:, plain]).to_numpy(dtype=float)

    def series(self, position: int) -> pd.Series:
        return self.frame.iloc[:, position]

    def numbers(self, position: int) -> Array | None:
        place = self.places[position]
        values = as_numbers(self.series(position)) if place < 0 else self.matrix[:, place]
        if values is not None and np.isinf(values).any():
            raise BenchError(
                f"Column {self.names[position]!r} has an infinite value (inf) in data row "
                f"{np.isinf(values).argmax() + 1}. Correct or empty that cell."
            )
        return values

    def block(self, positions: Array) -> Array:
        """`required_numbers` of several columns."""
        places = self.places[positions]
        if places.min() >= 0 and not np.isinf(values := self.matrix[:, places]).any():
            return values
        return np.array([self.required_numbers(position) for position in positions]).T

    def required_numbers(self, position: int) -> Array:
        values = self.numbers(position)
        if values is not None:
            return values
        known = self.series(position).dropna()
        if known.empty:
            return np.full(len(self.frame), np.nan)
        raise BenchError(
            f"Column {self.names[position]!r} must hold numbers, "
            f"but holds labels such as {str(known.iloc[0])[:40]!r}."
        )


def target_values(frame: pd.DataFrame, target: str) -> Array:
    """The target column as floats, NaN where it is blank."""
    if target not in frame.columns:
        raise unknown("target column", target, frame.columns)
    try:
        return _Columns(frame[[target]]).required_numbers(0)
    except BenchError as error:
        raise BenchError(f"The target cannot be used. {error}") from None


def standardise_target(values: Array, target: str, dtype: DTypeLike) -> Array:
    """A target without gaps as float32, with mean 0 and variance 1. `dtype` is its column's."""
    mean, scale = mean_and_scale(values, dtype)
    if np.isinf(scale):
        raise BenchError(f"The target column {target!r} is constant: every value is {mean:g}.")
    return ((values - mean) / scale).astype(np.float32)


def encode_features(frame: pd.DataFrame, targets: Sequence[str], encoder: Encoder) -> Array:
    """Fit `encoder` to every column but `targets`, and return those columns as float32."""
    inputs = frame.drop(columns=list(targets))
    if not encoder.fit(inputs).features_:
        reasons = "".join(f" {key!r} is left out: {why}." for key, why in encoder.left_out_.items())
        named = ", ".join(map(repr, targets))
        raise BenchError(f"No feature is left beside the target {named}.{reasons[:300]}")
    cells = len(inputs) * len(encoder.features_)
    check_limit("cells", cells, " That is rows times encoded features.")
    return encoder.transform(inputs, np.float32)


def make_table(
    name: str,
    frame: pd.DataFrame,
    target: str,
    *,
    encoder: Encoder | None = None,
    family: str | None = None,
) -> Table:
    """The rows of `frame` that have a target, encoded. A given `encoder` is left fitted."""
    y = target_values(frame, target)
    labelled = ~np.isnan(y)
    if labelled.sum() < 2:
        raise BenchError(f"The target column {target!r} has fewer than two values.")
    if not labelled.all():
        frame, y = frame[labelled], y[labelled]
    y = standardise_target(y, target, frame[target].dtype)
    encoder = encoder or Encoder()
    return Table(
        name=name,
        X=encode_features(frame, [target], encoder),
        y=y,
        target=target,
        features=encoder.features_,
        numeric=encoder.numeric_,
        family=family,
    )
