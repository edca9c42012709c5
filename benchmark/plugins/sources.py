"""The code behind a method: every file and library that it imports, found by reading it."""

import ast
import hashlib
import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from benchmark import HOMES
from benchmark.plugins.registry import USER_PACKAGE, Plugin

#: Draws the episodes and scores them, so it is behind every score.
HARNESS = "benchmark.runner.cell"
STANDARD_LIBRARY = sysconfig.get_path("stdlib")


@dataclass(frozen=True)
class Module:
    path: Path
    source: bytes


@dataclass
class Sources:
    """A snapshot, so that editing a plugin during a run cannot mix two versions' scores."""

    user_modules: dict[str, Module] = field(default_factory=dict)
    project: dict[str, str] = field(default_factory=dict)  # fewbench's modules, as hashes
    libraries: dict[str, str] = field(default_factory=dict)  # versions

    def fingerprint(self) -> dict[str, dict[str, str]]:
        user = {name: sha(module.source) for name, module in self.user_modules.items()}
        return {"user": user, "project": self.project, "libraries": self.libraries}

    def differences_here(self) -> list[str]:
        """What this process has in another version than the snapshot."""
        changed = [name for name, digest in self.project.items() if project_hash(name) != digest]
        return changed + [
            f"{name} {version_of(name)} (not {version})"
            for name, version in self.libraries.items()
            if version_of(name) != version
        ]


def sha(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


@cache
def project_hash(name: str) -> str | None:
    path = locate(name, None)
    return sha(path.read_bytes()) if path else None


@cache
def version_of(distribution: str) -> str | None:
    try:
        # A local part such as +cpu names a build of the same release.
        return metadata.version(distribution).partition("+")[0]
    except metadata.PackageNotFoundError:
        return None


@cache
def requirements_of(distribution: str) -> list[str]:
    listed = [text for text in metadata.requires(distribution) or () if "extra ==" not in text]
    needed = (Requirement(text) for text in listed)
    return [canonicalize_name(need.name) for need in needed if not need.marker]


distributions_by_module = cache(metadata.packages_distributions)


def distributions_of(module: str) -> list[str]:
    """Searching every installed package takes half a second, and most are named as their module."""
    name = {"sklearn": "scikit-learn", "yaml": "pyyaml"}.get(module, module)
    return [name] if version_of(name) else list(distributions_by_module().get(module, ()))


def is_installed(path: Path) -> bool:
    in_library = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return in_library or path.is_relative_to(STANDARD_LIBRARY)


def locate(name: str, folder: Path | None) -> Path | None:
    """The file of a module, without importing it or any package but fewbench's."""
    top, *rest = name.split(".")
    if top == "benchmark":
        top, rest = ".".join([top, *rest[:1]]), rest[1:]
    spec: ModuleSpec | None
    if top == USER_PACKAGE:
        spec = ModuleSpec(top, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
    else:
        spec = find_spec(top) or (PathFinder.find_spec(top, [str(folder)]) if folder else None)
    for part in rest:
        places = spec and spec.submodule_search_locations
        spec = PathFinder.find_spec(part, list(places)) if places else None
    return Path(spec.origin) if spec and spec.origin and spec.has_location else None


def statements(node: ast.AST) -> Iterator[ast.AST]:
    """All statements that can run, those inside functions too."""
    for child in ast.iter_child_nodes(node):
        only_typing = isinstance(child, ast.If) and ast.unparse(child.test) == "TYPE_CHECKING"
        if not isinstance(child, ast.expr) and not only_typing:
            yield child
            yield from statements(child)


@cache
def imports_of(source: bytes, path: Path, package: str) -> list[str]:
    """Names that may be modules: `from a import b` gives both `a` and `a.b`."""
    names = []
    for node in statements(ast.parse(source, path)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.level <= len(package and package.split(".")):
            base = resolve_name("." * node.level + (node.module or ""), package)
            homes = HOMES if base == "benchmark" else {}
            names += [base, *(homes.get(a.name, f"{base}.{a.name}") for a in node.names)]
    attributes = (name.decode() for name in re.findall(rb"\bbenchmark\.(\w+)", source))
    whole = re.search(rb"^\s*import benchmark\b", source, re.MULTILINE)
    return names + [HOMES[name] for name in attributes if whole and name in HOMES]


def trace(plugin: Plugin, also: Iterable[str] = ()) -> Sources:
    """Follow imports from the plugin, the harness and the modules in `also`."""
    folder = plugin.file.parent if plugin.file else None
    own = None if plugin.by_import_path else plugin.module.partition(".")[0]
    sources, seen, waiting = Sources(), {""}, [plugin.module, HARNESS, *also]
    distributions: list[str] = []
    while waiting:
        name = waiting.pop()
        top = name.partition(".")[0]
        if name in seen or top in sys.stdlib_module_names:
            continue
        seen.add(name)
        waiting.append(name.rpartition(".")[0])
        if top not in (own, "benchmark") and is_installed(locate(top, folder) or Path()):
            distributions += distributions_of(top)
        elif path := locate(name, folder):
            source = path.read_bytes()
            if top == "benchmark":
                sources.project[name] = sha(source)
            else:
                sources.user_modules[name] = Module(path, source)
            if path.suffix == ".py":
                package = name if path.stem == "__init__" else name.rpartition(".")[0]
                waiting += imports_of(source, path, package)
        elif name == top and top != USER_PACKAGE:
            distributions += distributions_of(top)
    while distributions:
        name = canonicalize_name(distributions.pop())
        if name not in sources.libraries and (version := version_of(name)):
            sources.libraries[name] = version
            distributions += requirements_of(name)
    return sources


def loaded_user_modules() -> list[str]:
    """Users' modules in this process, which include those imported by a computed name."""
    paths = {name: vars(module).get("__file__") for name, module in list(sys.modules.items())
             if hasattr(module, "__dict__")}  # fmt: skip
    return [
        name
        for name, path in paths.items()
        if isinstance(path, str)
        and not name.startswith(("benchmark", "__"))
        and not is_installed(Path(path))
        and Path(path).is_file()
    ]
