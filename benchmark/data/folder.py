"""A suite from a user's own folder or file, with the optional `suite.yaml` beside the tables."""

from pathlib import Path

import pandas as pd
import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from benchmark.data.columns import Role
from benchmark.data.describe import describe_table
from benchmark.data.encoding import Encoder, make_table
from benchmark.data.reader import SUFFIXES, naming, read_frame
from benchmark.data.table import Suite, Table
from benchmark.errors import BenchError, unknown

_UNSUPPORTED = (".xls", ".xlsm", ".ods", ".arff")  # clearly tables, so not skipped in silence


class _Columns(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    target: str | None = None
    categorical: list[str] = []
    ignore: list[str] = []

    @field_validator("categorical", "ignore", mode="before")
    @classmethod
    def _one_name_is_a_list(cls, names: object) -> object:
        return [names] if isinstance(names, str) else names


class _TableSettings(_Columns):
    family: str | None = None


class _SuiteSettings(_Columns):
    tables: dict[str, _TableSettings] = {}


def load_folder(path: Path) -> Suite:
    """Every table in the folder `path`, or the one in the file `path`."""
    folder = path if path.is_dir() else path.parent
    files = _table_files(folder) if path.is_dir() else [path]
    settings_path = folder / "suite.yaml"
    with naming(settings_path):
        settings = _read_settings(settings_path)
        _check_table_names(settings, folder)
    tables, notes, columns = [], [], set()
    for file in files:
        table, note, names = _load_file(file, settings)
        tables.append(table)
        notes.append(note)
        columns.update(names)
    if path.is_dir():
        with naming(settings_path):
            _check_columns([*settings.categorical, *settings.ignore], columns)
    name = folder.resolve().name if path.is_dir() else path.stem
    return Suite(name, tuple(tables), notes=tuple(notes))


def _visible_files(folder: Path) -> list[Path]:
    # "~$" starts the lock file of an open Excel workbook.
    try:
        return sorted(p for p in folder.iterdir() if not p.name.startswith((".", "~$")))
    except OSError as error:
        raise BenchError(f"{folder} cannot be read: {error.strerror}.") from None


def _table_files(folder: Path) -> list[Path]:
    visible = _visible_files(folder)
    files: dict[str, Path] = {}
    for path in visible:
        if path.suffix.lower() in SUFFIXES and files.setdefault(path.stem, path) != path:
            raise BenchError(
                f"{files[path.stem]} and {path.name} would both be the table {path.stem!r}. "
                "Remove or rename one."
            )
    for path in visible:
        if path.suffix.lower() in _UNSUPPORTED and path.stem not in files:
            raise BenchError(f"{path}: Save it as CSV, TSV, Parquet or xlsx, or move it away.")
    if not files:
        raise BenchError(f"{folder} has no CSV, TSV, Parquet or xlsx file.")
    return [files[name] for name in sorted(files)]


def _read_settings(path: Path) -> _SuiteSettings:
    if not path.exists():
        if path.with_suffix(".yml").exists():
            raise BenchError("Rename suite.yml to this.")
        return _SuiteSettings()
    try:
        # The base loader keeps every scalar a string, so a column named `no` or `2020` is a name.
        return _SuiteSettings.model_validate(yaml.load(path.read_bytes(), yaml.BaseLoader) or {})
    except (OSError, yaml.YAMLError) as error:
        raise BenchError(f"It cannot be read: {' '.join(str(error).split())}") from None
    except ValidationError as error:
        first = error.errors()[0]
        place = [str(part) for part in first["loc"]]
        if first["type"] == "extra_forbidden":
            model = _TableSettings if len(place) > 1 else _SuiteSettings
            raise unknown("key", place[-1], model.model_fields) from None
        expected = "Expected keys with values" if first["type"] == "model_type" else first["msg"]
        raise BenchError(f"{expected} at {'.'.join(place) or 'the top'}.") from None


def _check_table_names(settings: _SuiteSettings, folder: Path) -> None:
    files = _visible_files(folder) if settings.tables else []
    for name in settings.tables:
        if not any(name in (file.stem, file.name) for file in files):
            raise unknown("table", name, [f.stem for f in files if f.suffix.lower() in SUFFIXES])


def _check_columns(named: list[str], columns: set[str]) -> None:
    for name in named:
        if name not in columns:
            raise unknown("column", name, columns)


def _default_target(frame: pd.DataFrame) -> str:
    """The last column, provided that it is a quantity."""
    name = frame.columns[-1]
    role = Encoder().fit(frame[[name]]).roles_[name]
    if role != Role.NUMERIC:
        raise BenchError(
            f"The target would be the last column, {name!r}, which is not numeric ({role}). "
            "Name the target in suite.yaml: `target: COLUMN`."
        )
    return name


def _load_file(file: Path, suite: _SuiteSettings) -> tuple[Table, str, list[str]]:
    """The table, the note on how it was read, and the file's column names."""
    own = suite.tables.get(file.name) or suite.tables.get(file.stem) or _TableSettings()
    target = own.target or suite.target
    categorical = {*suite.categorical, *own.categorical} - {target}
    ignore = {*suite.ignore, *own.ignore} - {target}
    frame = read_frame(file, as_text=categorical | ignore)
    with naming(file):
        _check_columns([*own.categorical, *own.ignore], set(frame.columns))
        ignored = [name for name in frame if name in ignore]
        kept = frame.drop(columns=ignored)
        if kept.empty:
            raise BenchError("It has no rows, or no column that is not ignored.")
        encoder = Encoder(categorical=categorical)
        target = target or _default_target(kept)
        table = make_table(file.stem, kept, target, encoder=encoder, family=own.family)
    skipped = list(frame.attrs.get("skipped", ()))
    if unlabelled := len(frame) - len(table.y):
        skipped.append(f"{unlabelled:,} without a target")
    left_out = encoder.left_out_ | dict.fromkeys(ignored, "ignored")
    return table, describe_table(table, left_out, skipped), list(frame.columns)
