"""Find the table in a grid of text cells: below its title, above its footnotes."""

import re
from itertools import pairwise

import pandas as pd

from benchmark.data.files.numerals import by_cell, clean_text, is_number
from benchmark.errors import BenchError

HEAD_ROWS = 200  # the rows that decide the delimiter and the header
_TOTAL = r"(?i)(grand )?(totals?|sum|summe|gesamt)\s*:?"
_MEAN = r"(?i)(mean|average|avg\.?)\s*:?"


def find_table(grid: pd.DataFrame) -> pd.DataFrame:
    """The named columns of `grid`, as text. `attrs["skipped"]` says what was passed over."""
    filled = by_cell(grid, lambda cells: (cells.str.strip().fillna("") != "").astype(bool))
    filled = filled.loc[filled.any(axis=1), filled.any()]
    if len(filled) < 2:
        raise BenchError("It holds no table: a row of column names, then rows of values.")
    top = _first_spanning_row(filled.head(HEAD_ROWS))
    top = _header_below_preamble(grid.loc[filled.loc[top:].index[:20]]) or top
    below = filled.loc[top:].iloc[1:]
    cells = grid.loc[below.index, below.columns]
    header = grid.loc[top, below.columns].fillna("").str.split().str.join(" ")
    # Files that were joined end to end repeat their header.
    suspects = cells.index[cells.iloc[:, -1].isin([grid.at[top, below.columns[-1]]])]
    repeats = [row for row in suspects if cells.loc[row].equals(grid.loc[top, below.columns])]
    body = by_cell(cells.drop(repeats), clean_text)
    footer = _footer_rows(body)
    body = body.drop(footer)
    skipped_rows = sorted({*filled.index[filled.index < top], *repeats, *footer})
    if body.empty:
        raise BenchError("It has no rows below the column names.")

    _refuse_values_as_names(header, body)
    unnamed = header.index[(header == "") | header.str.fullmatch(r"Unnamed: \d+(\.\d+)?")]
    used = [key for key in body if key not in unnamed or body[key].notna().any()]
    skipped = [f"{grid.index.name} {row}" for row in skipped_rows[:10]]
    while used and used[0] in unnamed:
        skipped.append("an unnamed index column")
        used.pop(0)
    for key in unnamed.intersection(used):
        row = body[key].first_valid_index()
        raise BenchError(
            f"Column {key + 1} has no name, but has {body.at[row, key]!r} ({grid.index.name} "
            f"{row}). Name the column, or quote a value that contains the delimiter."
        )
    table = body[used].set_axis(list(header[used]), axis=1)
    table.attrs["skipped"] = tuple(skipped)
    return table


def _first_spanning_row(filled: pd.DataFrame) -> int:
    """The first row that spans the table, as a title does not. An index may lack its name."""
    lower_half = filled.iloc[len(filled) // 2 :]
    core = filled.loc[:, lower_half.mean() >= 0.5]
    spans = core.iloc[:, 1:].all(axis=1) | (core.mean(axis=1) > 2 / 3)
    spans &= filled.sum(axis=1) >= min(2, filled.shape[1])
    return int(spans.idxmax())


def _header_below_preamble(head: pd.DataFrame) -> int | None:
    """A later row of names, where lines such as "Author, Ann" are as wide as a narrow table."""
    rows = {row: clean_text(head.loc[row]).dropna() for row in head.index}
    first, widest = rows[head.index[0]], max(map(len, rows.values()))
    rows_with_numbers = 0
    for above, row in pairwise(rows):
        cells = rows[row]
        if cells.str.match(r"\W*\d").any():
            rows_with_numbers += 1
        elif len(cells) == widest and (row > above + 1 or len(first) < widest):
            # A second header that repeats the first, or follows data, starts no table.
            is_new = rows_with_numbers <= 1 and not cells.equals(first)
            return row if is_new and row != head.index[-1] else None
    return None


def _footer_rows(body: pd.DataFrame) -> list[int]:
    """Trailing totals and notes."""
    footer = []
    while len(body) > 1 and (_ends_in_note(body) or _ends_in_summary(body)):
        footer.append(body.index[-1])
        body = body.iloc[:-1]
    return footer


def _ends_in_note(body: pd.DataFrame) -> bool:
    last = body.iloc[-1]
    if last.count() != 1 or pd.isna(last.iloc[0]) or re.match(r"\W?\d", last.iloc[0]):
        return False
    # In two columns, a lone level is a row with a blank target, unless it reads as a remark.
    is_remark = re.search("^[#*]|: ", last.iloc[0]) is not None
    return is_remark or len(last) > 2 or is_number(body.iloc[:HEAD_ROWS, 0]).any()


def _ends_in_summary(body: pd.DataFrame) -> bool:
    last = body.iloc[-1].dropna()
    if len(body) < 3 or last.empty or body[last.index[0]].eq(last.iloc[0]).sum() > 1:
        return False
    if re.fullmatch(_TOTAL, last.iloc[0]):
        return True
    if not re.fullmatch(_MEAN, last.iloc[0]):
        return False
    # "Average" is also a grade, so the row must hold the mean of those above it.
    above = body[last.index[-1]].iloc[: -2 if _ends_in_summary(body.iloc[:-1]) else -1]
    mean = pd.to_numeric(above.str.replace(",", "."), errors="coerce").astype(float).mean()
    stated = pd.to_numeric(last.iloc[-1].replace(",", "."), errors="coerce")
    return bool(abs(stated - mean) <= 0.005 * abs(mean))


def _refuse_values_as_names(header: pd.Series, body: pd.DataFrame) -> None:
    head = body.head(HEAD_ROWS)
    header = header[header != ""]
    worded = header.index[~is_number(header) & clean_text(header).notna()]
    if any(is_number(head[key]).any() for key in worded):
        return
    names = header[is_number(header)]
    if names.empty:
        return
    # 0, 1, 2 and 2019, 2020, 2021 are names; other numbers are a first row of data.
    counts_up = names.str.fullmatch(r"0|[1-9]\d{0,3}").all() and len(names) > 1
    counts_up = counts_up and (names.astype(int).diff().iloc[1:] == 1).all()
    if not (counts_up and (names.iloc[0] == "0" or len(names.iloc[0]) == 4)):
        raise BenchError(
            f"Its first full row holds values, such as {names.iloc[0]!r} ({body.index.name} "
            f"{header.name}). Put a row above it with a name for every column."
        )
