"""Finding methods and variants without importing them."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import entry_points
from importlib.resources import files
from pathlib import Path

import yaml

from benchmark.errors import BenchError, unknown
from benchmark.plugins.spec import Spec, canonical, parse_spec

ENTRY_POINT_GROUP = "fewbench.methods"
USER_PACKAGE = "fewbench_plugins"  # a plugin called xgboost.py must still import the real xgboost


@dataclass(frozen=True)
class Plugin:
    """Where a method's class is."""

    name: str
    module: str
    attribute: str | None = None  # None: the module's own Method subclass
    file: Path | None = None
    summary: str = ""

    @property
    def built_in(self) -> bool:
        return self.module.startswith("benchmark.")

    @property
    def needs_own_process(self) -> bool:
        """scikit-learn's estimators are as harmless as the built-in methods that use them."""
        return not self.built_in and not (self.module.startswith("sklearn.") and not self.file)

    @property
    def by_import_path(self) -> bool:
        return self.name == f"{self.module}.{self.attribute}"


def plugins_in(folder: Path, package: str) -> Iterator[Plugin]:
    """Files that define no subclass, or whose names start with `_`, are helpers."""
    for file in sorted(folder.glob("[!_.]*.py")):
        try:
            tree = ast.parse(file.read_bytes())
        except (SyntaxError, ValueError) as error:
            summary = f"Broken: {error}"
        else:
            if not any(isinstance(node, ast.ClassDef) and node.bases for node in ast.walk(tree)):
                continue
            summary = (ast.get_docstring(tree) or "").partition("\n")[0]
        yield Plugin(file.stem.lower(), f"{package}.{file.stem}", file=file, summary=summary)


def find_plugins(folders: Sequence[Path]) -> Iterator[Plugin]:
    yield from plugins_in(Path(str(files("benchmark.methods"))), "benchmark.methods")
    for point in entry_points(group=ENTRY_POINT_GROUP):
        summary = f"From the package {point.dist.name}." if point.dist else ""
        yield Plugin(point.name.lower(), point.module, point.attr, summary=summary)
    for folder in folders:
        if not folder.is_dir():
            raise BenchError(f"--plugins takes a folder, and {folder} is not one.")
        yield from plugins_in(folder, USER_PACKAGE)


def built_in_variants() -> Iterator[tuple[str, str]]:
    for file in sorted(Path(str(files("benchmark.configs")), "variants").glob("*.yaml")):
        yield from yaml.safe_load(file.read_bytes()).items()


class Registry:
    """Every method that can be named: plugins, variants of them, and import paths."""

    def __init__(self, folders: Sequence[Path] = (), variants: Mapping[str, str] = {}) -> None:
        self.folders = list(dict.fromkeys(folder.expanduser().resolve() for folder in folders))
        self.plugins: dict[str, Plugin] = {}
        self.variants: dict[str, Spec] = {}
        self._origins = {"all": "the word for every method"}
        for plugin in find_plugins(self.folders):
            self._claim(plugin.name, str(plugin.file or plugin.module))
            self.plugins[plugin.name] = plugin
        for name, text in (*built_in_variants(), *variants.items()):
            self._claim(canonical(name), f"the variant {text}")
            self.variants[canonical(name)] = parse_spec(text)

    def _claim(self, name: str, origin: str) -> None:
        if name in self._origins:
            raise BenchError(
                f"Two methods are named {name!r}: {self._origins[name]} and {origin}. Rename one."
            )
        self._origins[name] = origin

    @property
    def names(self) -> list[str]:
        return sorted([*self.plugins, *self.variants])

    def resolve(self, spec: Spec) -> tuple[Plugin, list[Spec]]:
        """The plugin behind `spec`, and the specs that lead to it, from `spec` itself down."""
        chain = [spec]
        while (name := chain[-1].name) in self.variants:
            if len(chain) > len(self.variants):
                raise BenchError(f"The variant {name!r} is defined by itself.")
            chain.append(self.variants[name])
        if name in self.plugins:
            return self.plugins[name], chain
        module, _, attribute = name.rpartition(".")
        if not module or attribute == "py":
            raise unknown("method", name, self.names)
        top = module.partition(".")[0]
        places = (folder / file for folder in self.folders for file in (f"{top}.py", top))
        return Plugin(name, module, attribute, next(filter(Path.exists, places), None)), chain
