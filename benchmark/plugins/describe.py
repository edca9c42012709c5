"""What the runner must know about a method. Finding out imports it, so a worker does that."""

import inspect
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from benchmark.errors import BenchError
from benchmark.plugins.loader import build, checked, import_class
from benchmark.plugins.method import KINDS, Method, meta_learns
from benchmark.plugins.registry import Plugin
from benchmark.plugins.sources import Sources, loaded_user_modules, sha, trace
from benchmark.storage import hash_of

PARAMETER = "parameter:"  # starts the name, in `Description.files`, of a file that one names


@dataclass(frozen=True)
class Description:
    """A method that a worker on any machine can build."""

    label: str
    plugin: Plugin
    parameters: dict[str, Any]  # as given
    settings: dict[str, Any]  # with the defaults, as plain values
    sources: Sources
    files: dict[str, tuple[Path, bytes]]  # `Method.files`, and files that parameters name
    key: str  # a hash of all the above that decides scores
    objections: dict[str, str | None]  # by kind of task
    meta_learns: bool
    reads_unlabelled: bool
    reads_queries: bool
    trained_on: tuple[str, ...]
    search_space: dict[str, Any]

    def build(self) -> Method:
        return build(
            import_class(self.plugin, self.sources.user_modules), self.label, self.parameters
        )


def describe(
    label: str, plugin: Plugin, training: dict[str, Any], given: dict[str, Any]
) -> Description:
    """`training` holds the config's options for every method that Lightning trains."""
    cls = import_class(plugin, trace(plugin).user_modules)
    if not inspect.isclass(cls) or not (issubclass(cls, Method) or is_estimator(cls)):
        raise BenchError(f"{plugin.name} is neither a Method nor a scikit-learn estimator.")
    shared = training if getattr(cls, "takes_training_options", False) else {}
    parameters = shared | given
    method = build(cls, label, parameters)
    if not issubclass(cls, Method):
        check_values(label, method)
    parameters |= method.machine_choices()
    defaults = {
        name: declared.default
        for name, declared in inspect.signature(cls).parameters.items()
        if isinstance(declared.default, bool | int | float | str | tuple | Path | Enum | None)
    }
    values = defaults | checked(cls, label, parameters)
    # Reading the source misses a computed import, and a base class reached as an attribute.
    bases = [base.__module__ for base in (*cls.__mro__, type(method))]
    sources = trace(plugin, bases if plugin.built_in else [*bases, *loaded_user_modules()])
    files = {name: (path, path.read_bytes()) for name, path in data_files(method, values)}
    hashes = {name: sha(content) for name, (_, content) in files.items()}
    settings = plain(values)
    return Description(
        label=label,
        plugin=plugin,
        parameters=parameters,
        settings=settings,
        sources=sources,
        files=files,
        key=hash_of(plugin.module, plugin.attribute, settings, sources.fingerprint(), hashes),
        objections={kind: method.objection(kind) for kind in KINDS},
        meta_learns=meta_learns(method),
        reads_unlabelled=method.reads_unlabelled,
        reads_queries=method.reads_queries,
        trained_on=tuple(method.trained_on()),
        search_space={
            name: tuple(plain(choices)) if isinstance(choices, tuple) else plain(choices)
            for name, choices in method.search_space.items()
        },
    )


def is_estimator(cls: type) -> bool:
    return all(hasattr(cls, name) for name in ("fit", "predict", "get_params"))


def check_values(label: str, method: Any) -> None:
    """scikit-learn checks values only when it fits, which would be after the run had started."""
    if hasattr(method.template, "_parameter_constraints"):
        try:
            method.template._validate_params()
        except ValueError as error:
            raise BenchError(f"Bad parameter of {label}: {error}") from None


def data_files(method: Method, parameters: dict[str, Any]) -> Iterator[tuple[str, Path]]:
    for name in method.files:
        yield name, Path(inspect.getfile(type(method))).parent / name
    for name, value in parameters.items():
        if isinstance(value, Path) and value.is_file():
            yield f"{PARAMETER}{name}", value.resolve()


def plain(value: Any) -> Any:
    """The command never imports a plugin, so it cannot receive values of the plugin's types."""
    return to_jsonable_python(value, fallback=repr, inf_nan_mode="strings")
