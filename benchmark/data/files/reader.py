"""The one reader for users' files: CSV, TSV, Parquet and xlsx, as people save them."""

import csv
import io
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from benchmark.data.files.layout import HEAD_ROWS, find_table
from benchmark.data.files.numerals import TEXT, Numerals, by_cell, clean_text, plain_numbers
from benchmark.data.limits import check_limit, check_shape
from benchmark.errors import BenchError

SUFFIXES = (".csv", ".tsv", ".parquet", ".xlsx")
_DELIMITERS = "\t;|,"  # ties go to the first: commas also occur in names and numbers


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Put the file or table in front of the errors that a block raises."""
    try:
        yield
    except BenchError as error:
        raise BenchError(f"{source}: {error}") from None


def read_frame(path: Path, *, as_text: Collection[str] = ()) -> pd.DataFrame:
    """Read a table. Numbers become numeric columns, and blanks, "NA" and "?" missing values.

    Columns named in `as_text` are not searched for numbers. The index is each row's place in the
    file. `attrs["skipped"]` lists the titles, footnotes, index columns and sheets passed over.
    """
    with naming(path):
        try:
            frame = _read(path, as_text)
        except OSError as error:
            raise BenchError(f"It cannot be read: {error.strerror or error}.") from None
    return frame.dropna(how="all")


def read_parquet(path: Path) -> pd.DataFrame:
    """A Parquet file with the types that it declares, without its index."""
    try:
        with pq.ParquetFile(path) as file:
            check_shape(file.metadata.num_rows, file.metadata.num_columns)
            table = file.read()
        frame = table.to_pandas(date_as_object=False)
    except (pa.ArrowException, OSError) as error:
        raise BenchError(f"It is not a readable Parquet file: {error}") from None
    # pandas stores only string categories as such; its metadata names the others.
    declared = (table.schema.pandas_metadata or {}).get("columns", [])
    categories = {column["name"] for column in declared if column["pandas_type"] == "categorical"}
    frame = frame.rename(columns=str)
    for name in categories.intersection(frame.columns):
        frame[name] = frame[name].astype("category")
    index = [f"the index {name!r}" for name in frame.index.names if name]
    frame = frame.set_axis(pd.RangeIndex(1, len(frame) + 1))
    frame.attrs = {"skipped": tuple(index)}
    return frame


def _read(path: Path, as_text: Collection[str]) -> pd.DataFrame:
    check_limit("megabytes", path.stat().st_size // 10**6)
    suffix = path.suffix.lower()
    delimiter = None
    if suffix == ".parquet":
        frame = read_parquet(path)
    elif suffix == ".xlsx":
        frame = _read_workbook(path)
    elif suffix in (".csv", ".tsv", ".txt"):
        grid, delimiter = _read_delimited(path)
        frame = find_table(grid)
    else:
        raise BenchError("Its format is not supported. Save it as CSV, TSV, Parquet or xlsx.")
    for name in frame.columns[frame.columns.duplicated()]:
        raise BenchError(f"Two columns are named {name!r}. Rename one.")

    return _with_numbers(frame, as_text, delimiter)


def _with_numbers(
    frame: pd.DataFrame, as_text: Collection[str], delimiter: str | None
) -> pd.DataFrame:
    columns = dict(frame.items())
    names = [name for name in frame if pd.api.types.infer_dtype(columns[name]) == "string"]
    text = by_cell(frame[names], clean_text)
    searched = text.drop(columns=list(as_text), errors="ignore")
    plain, marks = plain_numbers(searched)
    others = searched.drop(columns=plain.columns).items()
    numerals = {name: found for name, cells in others if (found := Numerals.find(cells))}
    marks |= {mark for found in numerals.values() if len(found.marks) == 1 for mark in found.marks}
    columns |= dict(text.items()) | dict(plain.items())
    for name, found in numerals.items():
        # A workbook's true numbers say nothing of how its author types those stored as text.
        columns[name] = found.read(
            marks if delimiter else (), point_is_decimal=delimiter in (",", None)
        )
    typed = pd.DataFrame(columns, frame.index)
    typed.attrs = frame.attrs
    return typed


def _read_delimited(path: Path) -> tuple[pd.DataFrame, str]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise BenchError('It is not UTF-8 text. Save it as "CSV UTF-8" or as xlsx.') from None
    if "\0" in text:
        raise BenchError('It has NUL bytes. Save it as "CSV UTF-8" or as xlsx.')
    text = unicodedata.normalize("NFC", text)  # an accent typed in two ways is one level
    if not text.strip():
        raise BenchError("It is empty.")
    try:
        widths = {mark: _widths(text[:4_000_000], mark) for mark in _DELIMITERS}
        delimiter = max(widths, key=lambda mark: _rows_that_agree(widths[mark]))
        if not _rows_that_agree(widths[delimiter]):
            raise BenchError("It has no columns separated by commas, semicolons or tabs.")
        width = max(widths[delimiter])
        check_shape(text.count("\n") - 1, width)
        grid = pd.read_csv(
            io.BytesIO(text.encode()),
            sep=delimiter,
            names=range(width),
            dtype=TEXT,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except (csv.Error, pd.errors.ParserError) as error:
        cause = str(error).split("C error: ")[-1].strip()
        raise BenchError(f"It has a stray delimiter or quotation mark: {cause}.") from None
    return grid.set_axis(pd.RangeIndex(1, len(grid) + 1, name="line")), delimiter


def _widths(text: str, delimiter: str) -> list[int]:
    rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    return [len(row) for row in islice(rows, HEAD_ROWS)]


def _rows_that_agree(widths: list[int]) -> int:
    return max(Counter(width for width in widths if width > 1).values(), default=0)


def _read_workbook(path: Path) -> pd.DataFrame:
    """The table on the first visible sheet that has one."""
    from xml.etree.ElementTree import ParseError

    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            workbook = openpyxl.load_workbook(path, read_only=True, data_only=True)
            with closing(workbook):
                sheets = [sheet for sheet in workbook if sheet.sheet_state == "visible"]
                for sheet in sheets:
                    sheet.reset_dimensions()  # some writers record them wrongly
                    grid = _sheet_grid(sheet.iter_rows(values_only=True))
                    if (grid.notna().sum(axis=1) > 1).sum() > 1:
                        table = find_table(grid)
                        others = [f"sheet {other.title!r}" for other in sheets if other != sheet]
                        table.attrs["skipped"] += tuple(others)
                        return table
    except (zipfile.BadZipFile, KeyError, ParseError):
        raise BenchError("It is not a readable xlsx workbook.") from None
    raise BenchError("None of its sheets holds a table.")


def _sheet_grid(rows: Iterator[tuple[object, ...]]) -> pd.DataFrame:
    cells = {}
    for number, row in enumerate(rows, 1):
        texts = [None if cell is None else str(cell) for cell in row]
        while texts and texts[-1] is None:  # formatting alone makes a row thousands of cells wide
            texts.pop()
        if texts:
            cells[number] = texts
            check_shape(len(cells) - 1, len(texts))
    return pd.DataFrame(list(cells.values()), pd.Index(list(cells), name="row"), dtype=TEXT)
