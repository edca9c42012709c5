"""Decide whether a column is numeric, a category, or of no use as a feature."""

import re
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd

from benchmark.data.files.numerals import Numerals, clean_text, contains_anywhere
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
    r"(?i:(^|[\W_])(id|zip|(zip|post|postal)[\W_]?code)$|^id[\W_]|[\W_](no|nr)\.?$)|[a-z](Id|ID)$"
)
# These could also name a measurement (NO, lipid), so the values must count the rows too.
_COUNTER_NAME = re.compile(
    r"(?i)index|idx|row|rownames|level_0|unnamed: \d+|#|n[or]\.?|.*id"
    r"|(subject|patient|participant|sample|obs|observation|case|record)([\W_]?number)?"
)
_DATE_NAME = re.compile(r"(?i)(^|[\W_])(date|datetime|timestamp)$")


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
    if column.dtype == object and pd.api.types.infer_dtype(column) != "string":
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
    known = values[~np.isnan(values)]
    if _DATE_NAME.search(name) and known.min() > 10_000:  # spreadsheets' days, or Unix time
        return Role.DATE
    if _CODE_NAME.search(name) and not np.any(known % 1):
        return _role_of_levels(len(np.unique(known)), len(known))
    if _COUNTER_NAME.fullmatch(name) and len(known) > 2 and np.all(np.diff(np.sort(known)) == 1):
        return Role.IDENTIFIER
    return Role.DATE if _are_compact_dates(known) else Role.NUMERIC


def _are_compact_dates(values: Array) -> bool:
    if not 19000101 <= values[0] <= 21001231 or values.max() > 21001231 or np.any(values % 1):
        return False
    days = pd.to_datetime(np.char.mod("%d", np.unique(values)), format="%Y%m%d", errors="coerce")
    return bool(days.notna().all())


def role_of_labels(column: pd.Series) -> Role:
    """A category, unless the labels are dates or hardly repeat."""
    if column.dtype.kind in "mM":
        return Role.DATE
    text = clean_text(column).dropna()
    distinct = text.drop_duplicates()
    if contains_anywhere(distinct, r"\d") and distinct.str.fullmatch(_DATE).mean() > 0.5:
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
