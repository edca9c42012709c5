"""Find a suite by its name, folder or OpenML study. Listing imports none of them."""

import ast
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from benchmark.errors import BenchError, unknown

if TYPE_CHECKING:
    from benchmark.data.table import Suite

_PACKAGE = "benchmark.datasets"


def list_suites() -> dict[str, str]:
    """The built-in suites, each with the first line of its docstring."""
    folder = Path(import_module(_PACKAGE).__path__[0])
    return {
        path.stem.replace("_", "-"): _summary(path) for path in sorted(folder.glob("[!_.]*.py"))
    }


def load_suite(name: str, *, data_dir: Path | None = None, seed: int = 0) -> "Suite":
    """Load NAME, openml:ID, or a user's folder or file. `./NAME` is always a path."""
    if data_dir is not None and not data_dir.is_dir():
        raise BenchError(f"The data folder {data_dir} does not exist.")
    built_in = list_suites()
    if name.lower() in built_in:
        return _module(name).load(data_dir, seed)
    if (study := _openml_study(name)) is not None:
        from benchmark.data.remote.openml_suites import load_study

        return load_study(study, data_dir)
    path = Path(name).expanduser()
    if name and path.exists():
        from benchmark.data.folder import load_folder

        return load_folder(path)
    if path.suffix or path.name != name:
        raise BenchError(f"There is no file or folder {name}.")
    raise unknown("suite", name, built_in)


def fetch_suite(name: str, data_dir: Path) -> Path | None:
    """Download a suite into `data_dir`. Returns its folder, or None if it needs no download."""
    if (study := _openml_study(name)) is not None:
        from benchmark.data.remote.openml_suites import fetch_study

        return fetch_study(study, data_dir)
    if name.lower() not in list_suites():
        raise unknown("suite", name, list_suites())
    plugin = _module(name)
    return plugin.fetch(data_dir) if hasattr(plugin, "fetch") else None


def _summary(path: Path) -> str:
    return (ast.get_docstring(ast.parse(path.read_bytes())) or "").partition("\n")[0]


def _module(name: str) -> ModuleType:
    """A suite's name has a hyphen where its module's has an underscore."""
    return import_module(f"{_PACKAGE}.{name.lower().replace('-', '_')}")


def _openml_study(name: str) -> int | None:
    """The id in `openml:ID`, or None for any other kind of name."""
    prefix, colon, study = name.partition(":")
    if not colon or prefix.lower() != "openml":
        return None
    if not study.isdecimal():
        raise BenchError(f"{name!r} needs the number of an OpenML study, as in openml:353.")
    return int(study)
