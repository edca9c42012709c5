"""A suite from a user's own folder or file, with the optional `suite.yaml` beside the tables."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple, Self

import pandas as pd
import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from benchmark.data.columns import Role
from benchmark.data.describe import describe_table
from benchmark.data.encoding import Encoder
from benchmark.data.files.reader import SUFFIXES, naming, read_frame
from benchmark.data.table import Suite, Task
from benchmark.data.targets import Kind, make_task
from benchmark.errors import BenchError, unknown

_UNSUPPORTED = (".xls", ".xlsm", ".ods", ".arff")  # clearly tables, so not skipped in silence


class _Goal(NamedTuple):
    """What a table is to predict."""

    kind: Kind
    columns: list[str]

    def __str__(self) -> str:
        noun = {"table": "target", "multi-target": "targets", "classification": "class"}[self.kind]
        return f"the {noun} {', '.join(map(repr, self.columns))}"


class _Loaded(NamedTuple):
    file: Path
    goal: _Goal
    table: Task
    note: str  # how it was read
    columns: list[str]  # all that the file has


class _Columns(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    target: list[str] = []
    class_: str | None = Field(default=None, alias="class")
    categorical: list[str] = []
    ignore: list[str] = []

    @field_validator("target", "categorical", "ignore", mode="before")
    @classmethod
    def _one_name_is_a_list(cls, names: object) -> object:
        if isinstance(names, str):
            return [names] if names else []
        return names

    @model_validator(mode="after")
    def _one_thing_to_predict(self) -> Self:
        if self.target and self.class_:
            raise ValueError(f"Give `class: {self.class_}` or `target:`, not both,")
        for name, count in Counter(self.target).items():
            if count > 1:
                raise ValueError(f"The target {name!r} is listed more than once")
        return self

    @property
    def goal(self) -> _Goal | None:
        if self.class_:
            return _Goal("classification", [self.class_])
        if not self.target:
            return None
        return _Goal("multi-target" if len(self.target) > 1 else "table", self.target)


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
    loaded: list[_Loaded] = []
    for file in files:
        loaded.append(_load_file(file, settings))
        _check_same_kind(loaded[0], loaded[-1])
    if path.is_dir():
        columns = {name for one in loaded for name in one.columns}
        with naming(settings_path):
            _check_columns([*settings.categorical, *settings.ignore], columns)
    name = folder.resolve().name if path.is_dir() else path.stem
    tables, notes = tuple(one.table for one in loaded), tuple(one.note for one in loaded)
    return Suite(name, tables, notes=notes, kind=loaded[0].goal.kind)


def _check_same_kind(first: _Loaded, other: _Loaded) -> None:
    if other.goal.kind != first.goal.kind:
        raise BenchError(
            f"{other.file} has {other.goal}, but {first.file.name} has {first.goal}. "
            "All tables of a folder need one target, several targets, or a class: "
            "declare the same kind in suite.yaml, or use a folder for each kind."
        )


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
            keys = [field.alias or name for name, field in model.model_fields.items()]
            raise unknown("key", place[-1], keys) from None
        expected = "Expected keys with values" if first["type"] == "model_type" else first["msg"]
        expected = expected.removeprefix("Value error, ")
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


def _default_goal(frame: pd.DataFrame) -> _Goal:
    """The last column, provided that it is a quantity."""
    name = frame.columns[-1]
    role = Encoder().fit(frame[[name]]).roles_[name]
    if role != Role.NUMERIC:
        raise BenchError(
            f"The target would be the last column, {name!r}, which is not numeric ({role}). "
            "In suite.yaml, name a number to predict with `target: COLUMN`, "
            "or a column of classes with `class: COLUMN`."
        )
    return _Goal("table", [name])


def _load_file(file: Path, suite: _SuiteSettings) -> _Loaded:
    own = suite.tables.get(file.name) or suite.tables.get(file.stem) or _TableSettings()
    goal = own.goal or suite.goal
    targets = set(goal.columns if goal else ())
    categorical = {*suite.categorical, *own.categorical} - targets
    ignore = {*suite.ignore, *own.ignore} - targets
    labels = targets if goal and goal.kind == "classification" else set()
    frame = read_frame(file, as_text=categorical | ignore | labels)
    with naming(file):
        _check_columns([*own.categorical, *own.ignore], set(frame.columns))
        ignored = [name for name in frame if name in ignore]
        kept = frame.drop(columns=ignored)
        if kept.empty:
            raise BenchError("It has no rows, or no column that is not ignored.")
        encoder = Encoder(categorical=categorical)
        goal = goal or _default_goal(kept)
        table = make_task(file.stem, kept, *goal, encoder=encoder, family=own.family)
    skipped = list(frame.attrs.get("skipped", ()))
    if unlabelled := len(frame) - len(table.y):
        skipped.append(f"{unlabelled:,} without a target")
    left_out = encoder.left_out_ | dict.fromkeys(ignored, "ignored")
    note = describe_table(table, left_out, skipped)
    return _Loaded(file, goal, table, note, list(frame.columns))
