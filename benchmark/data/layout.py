"""Find the table in a grid of text cells: below its title, above its footnotes."""

import pandas as pd

from benchmark.data.numerals import clean_text, is_number
from benchmark.errors import BenchError

HEAD_ROWS = 200  # the rows that decide the delimiter and the header
_SUMMARY = r"(?i)(grand |sub)?(totals?|sum|mean|average|summe|gesamt)\s*:?"


def find_table(grid: pd.DataFrame) -> pd.DataFrame:
    """The named columns of `grid`, as text. `attrs["skipped"]` says what was passed over."""
    filled = pd.DataFrame({key: cells.str.strip().fillna("") != "" for key, cells in grid.items()})
    filled = filled.astype(bool)
    filled = filled.loc[filled.any(axis=1), filled.any()]
    if len(filled) < 2:
        raise BenchError("It holds no table: a row of column names, then rows of values.")
    top = _header_row(filled.head(HEAD_ROWS))
    below = filled.loc[top:].iloc[1:]
    body = grid.loc[below.index, below.columns]
    header = grid.loc[top, below.columns].fillna("").str.split().str.join(" ")
    footer = _footer_rows(body, below)
    repeats = body.index[(body[header.index[-1]] == header.iloc[-1]).fillna(False)]
    repeats = [row for row in repeats if body.loc[row].equals(grid.loc[top, below.columns])]
    skipped_rows = sorted({*filled.index[filled.index < top], *repeats, *footer})
    body = body.drop(index=[*repeats, *footer]).apply(clean_text)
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


def _header_row(filled: pd.DataFrame) -> int:
    """The first row that spans the table, as a title does not. An index may lack its name."""
    lower_half = filled.iloc[len(filled) // 2 :]
    core = filled.loc[:, lower_half.mean() >= 0.5]
    spans = core.iloc[:, 1:].all(axis=1) | (core.mean(axis=1) > 2 / 3)
    spans &= filled.sum(axis=1) >= min(2, filled.shape[1])
    return int(spans.idxmax())


def _footer_rows(body: pd.DataFrame, filled: pd.DataFrame) -> list[int]:
    """Trailing totals and notes."""
    first = body.iloc[:, 0].str.strip()
    labels_rows = is_number(first.head(HEAD_ROWS)).mean() < 0.5
    footer = []
    for position in range(len(body) - 1, 0, -1):
        label = first.iloc[position : position + 1]
        is_total = label.str.fullmatch(_SUMMARY).any() and (first == label.iloc[0]).sum() == 1
        is_lone_word = filled.iloc[position].sum() == 1 and clean_text(label).notna().any()
        is_lone_word = is_lone_word and not label.str.match(r"\W?\d").any()
        # Beside a blank target, a lone level is a row to predict, unless it reads as a remark.
        is_remark = not labels_rows or body.shape[1] > 2 or label.str.contains("^[#*]|: ").any()
        if not (is_total or (is_lone_word and is_remark)):
            break
        footer.append(body.index[position])
    return footer


def _refuse_values_as_names(header: pd.Series, body: pd.DataFrame) -> None:
    head = body.head(HEAD_ROWS)
    numeric = [key for key in head if is_number(head[key]).any() and header[key]]
    names = header[numeric].astype(head.dtypes.iloc[0])
    if not numeric or not is_number(clean_text(names).dropna()).all():
        return
    # 0, 1, 2 and 2019, 2020, 2021 are names; other numbers are a first row of data.
    counts_up = names.str.fullmatch(r"0|[1-9]\d{0,3}").all() and len(names) > 1
    counts_up = counts_up and (names.astype(int).diff().iloc[1:] == 1).all()
    if not (counts_up and (names.iloc[0] == "0" or len(names.iloc[0]) == 4)):
        raise BenchError(
            f"Its first row holds values, such as {names.iloc[0]!r}. Add a row of column names."
        )
