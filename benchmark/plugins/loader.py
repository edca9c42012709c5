"""Importing a plugin from a snapshot of its sources, and building its method."""

import inspect
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from importlib.abc import MetaPathFinder, SourceLoader
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from types import ModuleType
from typing import Any

import cloudpickle
from pydantic import ConfigDict, TypeAdapter, ValidationError

from benchmark.errors import BenchError, unknown
from benchmark.plugins.method import Method
from benchmark.plugins.registry import USER_PACKAGE, Plugin
from benchmark.plugins.sources import Module


class NoMethod(Exception):
    """A file in a plugin folder defines no method."""


class Snapshot(MetaPathFinder, SourceLoader):  # type: ignore[misc]
    """Imports users' modules from memory, wherever their files are and whatever they hold now."""

    def __init__(self, modules: dict[str, Module]) -> None:
        self.modules = {name: m for name, m in modules.items() if m.path.suffix == ".py"}

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if fullname in self.modules:
            return spec_from_file_location(fullname, self.get_filename(fullname), loader=self)
        if any(name.startswith(f"{fullname}.") for name in self.modules):
            return ModuleSpec(fullname, None, is_package=True)
        return None

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        # joblib's processes cannot import these, so their functions must be sent whole.
        cloudpickle.register_pickle_by_value(module)

    def get_filename(self, fullname: str) -> str:
        return str(self.modules[fullname].path)

    def get_data(self, path: str) -> bytes:
        return next(module.source for module in self.modules.values() if str(module.path) == path)


def import_class(plugin: Plugin, modules: dict[str, Module]) -> type:
    if modules and plugin.module not in sys.modules:
        sys.meta_path.insert(0, Snapshot(modules))
        if plugin.file:
            sys.path.append(str(plugin.file.parent))
    module = import_module(plugin.module)
    if plugin.attribute:
        if not hasattr(module, plugin.attribute):
            raise unknown(f"class in {plugin.module}:", plugin.attribute, dir(module))
        return getattr(module, plugin.attribute)
    classes = {
        value
        for value in vars(module).values()
        if inspect.isclass(value) and issubclass(value, Method)
        if value.__module__ == plugin.module
    }
    leaves = {cls for cls in classes if classes.isdisjoint(cls.__subclasses__())}
    namesakes = {cls for cls in classes if cls.__name__.lower() == plugin.name.replace("_", "")}
    if not classes:
        raise NoMethod(f"{plugin.module.removeprefix(f'{USER_PACKAGE}.')} has no Method subclass")
    if len(namesakes or leaves) > 1:
        names = " and ".join(sorted(cls.__name__ for cls in leaves))
        raise TypeError(f"{plugin.file} defines {names}; a plugin holds one method")
    return (namesakes or leaves).pop()


def checked(cls: type, name: str, parameters: dict[str, Any]) -> dict[str, Any]:
    """`parameters` converted to the constructor's annotated types, or an error naming one."""
    declared = inspect.signature(cls).parameters
    with suppress(NameError):  # a name imported only for type checkers
        declared = inspect.signature(cls, eval_str=True).parameters
    named = {key: p for key, p in declared.items() if p.kind is not p.VAR_KEYWORD}
    takes_any = len(named) < len(declared)
    result = dict(parameters)
    for key, value in parameters.items():
        if key not in named:
            if not takes_any:
                raise unknown(f"parameter of {name}:", key, named)
        elif issubclass(cls, Method) and not isinstance(hint := named[key].annotation, str):
            hint = Any if hint is inspect.Parameter.empty else hint
            adapter: TypeAdapter[Any] = TypeAdapter(
                list[hint],  # type: ignore[valid-type]
                config=ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False),
            )
            try:
                [result[key]] = adapter.validate_python([value])
            except ValidationError as error:
                reason = error.errors()[0]["msg"]
                raise BenchError(f"Bad parameter of {name}: {key}={value!r}. {reason}.") from None
    return result


def build(cls: type, name: str, parameters: dict[str, Any]) -> Method:
    parameters = checked(cls, name, parameters)
    if issubclass(cls, Method):
        return cls(**parameters)
    from benchmark.plugins.scikit import imported

    return imported(cls(**parameters))
