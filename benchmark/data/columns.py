"""Decide whether a column is numeric, a category, or of no use as a feature."""

import re
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd

from benchmark.data.numerals import Numerals, clean_text
from benchmark.data.table import Array

MAX_LEVELS = 200
_FEW_LEVELS = 10  # so few are a category even if most occur once

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_TIME = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|[+-]\d\d:?\d\d))?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?\d\d(?:\d\d)?|(?:19|20)\d\d-[01]\d"
    rf"|(?:[a-z]+,? )?(?:\d\d?\w*\.?[- ]{_MONTH}\.?|{_MONTH}\.? \d\d?\w*|{_MONTH}),?[- ]\d{{2,4}}"
)
_DATE = f"(?i:(?:{_DAY})(?:[t, ]+{_TIME})?|{_TIME})"
# Whole numbers under such a name label things and measure nothing: "id", "storeId", "zip code".
_CODE_NAME = re.compile(
    r"(?i:(^|[\W_])(id|zip|(zip|post|postal)[\W_]?code)$|^id[\W_])|[a-z](Id|ID)$"
)
_COUNTER_NAME = re.compile(r"(?i)index|idx|row|rownames|level_0|#|(.*[\W_])?(no|nr)\.?")


class Role(StrEnum):
    NUMERIC = "numeric"
    CATEGORY = "category"
    IDENTIFIER = "identifier"
    DATE = "date"
    FREE_TEXT = "free text"
    MANY_LEVELS = f"over {MAX_LEVELS} levels"
    EMPTY = "empty"


def is_numeric(dtype: Any) -> bool:
    return dtype.kind in "iuf"


def as_numbers(column: pd.Series) -> Array | None:
    """The column as floats, or None if it holds no quantities. Refuses numbers among words."""
    if isinstance(column.dtype, pd.CategoricalDtype) or column.dtype.kind in "bmM":
        return None
    held = pd.api.types.infer_dtype(column)
    if held in ("integer", "floating", "mixed-integer-float", "decimal", "empty"):
        return column.to_numpy(dtype=float, na_value=np.nan)
    found = Numerals.find(clean_text(column.reset_index(drop=True)))
    return None if found is None else found.read(point_is_decimal=True).to_numpy()


def as_labels(column: pd.Series) -> tuple[Array, list[str]]:
    """Each row's position among the sorted labels (-1 if missing), and those labels."""
    if column.dtype == object:
        column = column.map(_label, na_action="ignore")  # lists cannot be hashed
    codes, values = pd.factorize(column)
    labels, order = np.unique(np.array([_label(v) for v in values], object), return_inverse=True)
    return np.append(order, -1)[codes], list(labels)


def _label(value: object) -> str:
    # A missing value turns the level 3 into 3.0; it is the same level.
    is_whole = isinstance(value, float | np.floating) and value.is_integer()
    return f"{value:.0f}" if is_whole else str(value)


def role_of_numbers(name: str, values: Array) -> Role:
    """Numeric, unless the values are codes, row numbers or dates such as 20240131."""
    is_code, is_counter = _CODE_NAME.search(name), _COUNTER_NAME.fullmatch(name)
    known = values[~np.isnan(values)]
    if not (is_code or is_counter or 19000101 <= known[0] <= 21001231) or np.any(known % 1):
        return Role.NUMERIC
    if is_code:
        return _role_of_levels(len(np.unique(known)), len(known))
    if is_counter:
        return Role.IDENTIFIER if np.all(np.diff(np.sort(known)) == 1) else Role.NUMERIC
    days = pd.to_datetime(known.astype(np.int64).astype(str), format="%Y%m%d", errors="coerce")
    return Role.DATE if days.notna().all() else Role.NUMERIC


def role_of_labels(column: pd.Series) -> Role:
    """A category, unless the labels are dates or hardly repeat."""
    if column.dtype.kind in "mM":
        return Role.DATE
    text = clean_text(column).dropna()
    distinct = text.drop_duplicates()
    if len(distinct) and distinct.str.fullmatch(_DATE).mean() > 0.5:
        return Role.DATE
    if isinstance(column.dtype, pd.CategoricalDtype) and len(distinct) <= _FEW_LEVELS:
        return Role.CATEGORY
    role = _role_of_levels(len(distinct), len(text))
    is_prose = role != Role.CATEGORY and distinct.str.count(" ").mean() >= 3
    return Role.FREE_TEXT if is_prose else role


def _role_of_levels(levels: int, rows: int) -> Role:
    if levels == rows > 2 or levels > max(_FEW_LEVELS, rows / 2):
        return Role.IDENTIFIER
    return Role.MANY_LEVELS if levels > MAX_LEVELS else Role.CATEGORY
