"""Numbers as people write them: decimal commas, thousands marks, currencies and units."""

import re
from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from benchmark.errors import BenchError

TEXT = "string[pyarrow]"
MISSING = ("", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>", "?")
# Among words these can be real levels ("None", "-"), so they are gaps among numbers only.
_MISSING_NUMBER = "(?i:n[./]?a[.]?|nan|null|none|missing|[.]|[\u2013\u2014-]+)"

_SPACES = " \u00a0\u202f\u2009"
_MINUS = "\u2212\u2013"
_GROUP_MARKS = f"{_SPACES}'\u2019"
_CURRENCY = "(?:[A-Z]{0,2}[$€£¥₹]|(?:USD|EUR|GBP|CHF) )"
_DIGITS = rf"[.,]?\d(?:[\d.,{_GROUP_MARKS}]*[\d.,])?(?:[eE][+-]?\d+)?"
_UNIT = rf"[{_SPACES}]*[%$€£¥₹°µμΩA-Za-z][^\d{_SPACES}]{{0,9}}[23]?"
_SIGN = f"[+{_MINUS}-]?"
_DECORATED = rf"['(]?{_SIGN}(?:{_CURRENCY}[{_SPACES}]?)?{_SIGN}{_DIGITS}(?:{_UNIT})?\)?"
_INFINITY = "(?i:inf|infinity)"
_PLAIN = r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?"


def _notation(decimal: str, thousands: str) -> str:
    groups = f"[{thousands}{_GROUP_MARKS}]"
    whole = rf"\d+|[1-9]\d{{0,2}}(?:{groups}\d{{3}})+|[1-9]\d?(?:{groups}\d\d)+{groups}\d{{3}}"
    number = rf"(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?"
    return rf"[+-]?(?:{number}|{_INFINITY})"


_NOTATIONS = {".": _notation(".", ","), ",": _notation(",", ".")}
_ANY_NUMBER = "|".join(_NOTATIONS.values())


def is_number(cells: pd.Series) -> pd.Series:
    """Which text cells are a bare number, with either decimal mark."""
    return _matches(cells, _ANY_NUMBER)


def clean_text(cells: pd.Series) -> pd.Series:
    """Text without its padding, with every spelling of "no value" as a missing value."""
    text = cells.astype(TEXT).str.strip()
    return text.mask(text.isin(MISSING))


def contains_anywhere(text: pd.Series, pattern: str) -> bool:
    """A quick look that spares most columns of words the slower patterns."""
    return any(map(re.compile(pattern).search, text.array))


def end_to_end(frame: pd.DataFrame) -> pd.Series:
    """All text columns as one. Each call on a column has a cost, which adds up in a wide file."""
    return pd.concat([column for _, column in frame.items()], ignore_index=True)


def shaped_like(frame: pd.DataFrame, cells: pd.Series) -> pd.DataFrame:
    """Undoes `end_to_end`."""
    rows = len(frame)
    if isinstance(cells.dtype, np.dtype):
        return pd.DataFrame(cells.to_numpy().reshape(-1, rows).T, frame.index, frame.columns)
    columns = {key: cells.array[i * rows : (i + 1) * rows] for i, key in enumerate(frame)}
    return pd.DataFrame(columns, frame.index)


def by_cell(frame: pd.DataFrame, function: Callable[[pd.Series], pd.Series]) -> pd.DataFrame:
    return frame if frame.empty else shaped_like(frame, function(end_to_end(frame)))


def plain_numbers(frame: pd.DataFrame) -> tuple[pd.DataFrame, set[str]]:
    """The `clean_text` columns that can be read only one way, as floats, and their decimal mark."""
    if frame.empty:
        return frame.iloc[:, :0], set()
    cells = end_to_end(frame)
    is_plain = _matches(cells, _PLAIN)

    def somewhere(found: pd.Series) -> pd.Series:
        return shaped_like(frame, found).any()

    has_point = somewhere(_matches(cells, r".*\..*"))
    point_is_clear = somewhere(is_plain & ~_matches(cells, _NOTATIONS[","]))
    chosen = ~somewhere(~is_plain & cells.notna()) & (point_is_clear | ~has_point)
    values = shaped_like(frame, _as_floats(cells.where(is_plain))).loc[:, chosen]
    return values, {"."} if has_point[chosen].any() else set()


class Numerals:
    """A column of text that holds numbers, before its decimal mark is settled."""

    def __init__(self, written: pd.Series, digits: pd.Series) -> None:
        self.written = written
        self.digits = digits  # the cells that are not missing, without currency or unit
        fits = {mark: _matches(digits, pattern) for mark, pattern in _NOTATIONS.items()}
        self.marks = {mark for mark, fit in fits.items() if fit.all()}
        if not self.marks:
            point, comma = (_cite(written, ~fits[mark]) for mark in ",.")
            raise BenchError(
                f"Column {written.name!r} mixes decimal points, as in {point}, with decimal "
                f"commas, as in {comma}. Write its numbers one way."
            )

    @classmethod
    def find(cls, cells: pd.Series) -> "Numerals | None":
        """The numbers in `clean_text` cells, None for a column of words, an error for a mixture."""
        text = cells.dropna()
        if len(text) and not contains_anywhere(text, rf"\d|{_INFINITY}"):
            return None
        bare = is_number(text)
        if bare.all():
            is_code = _matches(text, r"\d{4,}").all() and text.str.startswith("0").any()
            return None if is_code else cls(cells, text)  # such as the postcode 01234
        text = text[~_matches(text, _MISSING_NUMBER)]
        if _are_numbered_labels(text):
            return None
        digits = _undecorate(text)
        numeric = is_number(digits)
        if _mostly_words(text, numeric):
            return None
        if not numeric.all():
            raise BenchError(
                f"Column {cells.name!r} holds numbers, but also {_cite(text, ~numeric)}. "
                "Correct or empty that cell, or declare the column categorical or ignored."
            )
        _refuse_mixed_units(text)
        return cls(cells, digits)

    def read(self, marks_elsewhere: Iterable[str] = (), *, point_is_decimal: bool) -> pd.Series:
        """The values. Where 1.234 or 1,234 could be either, the file's other columns decide."""
        marks = self.marks if len(self.marks) == 1 else set(marks_elsewhere)
        if len(marks) != 1:
            unclear = self.digits.str.contains("," if point_is_decimal else "[.,]")
            if unclear.any():
                raise BenchError(
                    f"Column {self.written.name!r} has {_cite(self.written, unclear)}, whose mark "
                    "may separate decimals or thousands. Save the numbers without thousands "
                    "marks, or with a fourth decimal."
                )
            marks = {"."}
        thousands = "," if marks == {"."} else "."
        plain = self.digits.str.replace(f"[{thousands}{_GROUP_MARKS}]", "", regex=True)
        plain = plain.str.normalize("NFKC")  # full-width digits
        if (foreign := plain.str.contains("[^ -~]")).any():
            raise BenchError(
                f"Column {self.written.name!r} has {_cite(self.written, foreign)}. "
                "Write its numbers with the digits 0 to 9."
            )
        return _as_floats(plain.str.replace(",", ".")).reindex(self.written.index)


def _as_floats(cells: pd.Series) -> pd.Series:
    return cells.astype("float64[pyarrow]").astype("float64")


def _matches(cells: pd.Series, pattern: str) -> pd.Series:
    return cells.str.fullmatch(f"(?:{pattern})").fillna(False).astype(bool)


def _cite(cells: pd.Series, chosen: pd.Series) -> str:
    """The first chosen value and its place."""
    row = chosen.idxmax()
    return f"{cells[row][:40]!r} ({cells.index.name or 'row'} {row})"


def _undecorate(text: pd.Series) -> pd.Series:
    """-$5, (5) and 5 kg as bare numbers; other text is left as it is."""
    digits = text.str.replace(rf"^\D*?({_DIGITS}).*$", r"\1", regex=True)
    negative = _matches(text, rf"\D*[({_MINUS}-]\D*\d.*")
    return text.mask(_matches(text, _DECORATED), digits.mask(negative, "-" + digits))


def _are_numbered_labels(text: pd.Series) -> bool:
    """Places such as 1st and 2nd, or classes such as 3A and 3B."""
    if _matches(text, r"\d+(?:st|nd|rd|th)").all():
        return True
    return bool(_matches(text, r"\d\d?[A-Fa-f]").all() and text.str[-1].nunique() > 1)


def _mostly_words(text: pd.Series, numeric: pd.Series) -> bool:
    numbers, words = text[numeric], text[~numeric]
    # A measurement with many cells of "<0.1" has few distinct words beside its many values.
    return numbers.empty or (len(words) > len(numbers) and 3 * words.nunique() > numbers.nunique())


def _refuse_mixed_units(text: pd.Series) -> None:
    signs = f"'()+{_MINUS}{_SPACES}-"
    units = text.str.replace(f"{_DIGITS}|[{signs}]", "", regex=True)
    odd = units != units.mode().iloc[0]
    if odd.any():
        raise BenchError(
            f"Column {text.name!r} has {_cite(text, odd)} beside {_cite(text, ~odd)}. "
            "Write all of its numbers in one unit, or declare the column categorical or ignored."
        )
