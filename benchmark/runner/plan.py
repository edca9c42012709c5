"""From a config to cells. All bad input is refused here, before any work starts."""

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from benchmark.config import Config
from benchmark.data.splits import (
    Split,
    draw_splits,
    given_splits,
    marks,
    named,
    seeded_splits,
    transfer_splits,
)
from benchmark.data.table import SeededSuite, Suite, Table, Task
from benchmark.errors import BenchError, unknown
from benchmark.plugins.describe import Description
from benchmark.plugins.method import KINDS
from benchmark.plugins.registry import Plugin, Registry
from benchmark.plugins.spec import Spec, parse_spec
from benchmark.pretraining.fingerprints import fingerprints
from benchmark.runner.cell import Cell, Names
from benchmark.runner.failure import Failure
from benchmark.runner.scoring import Protocol
from benchmark.runner.workers.pool import LocalPool
from benchmark.runner.workers.worker import Tables, Worker

#: The tables need these at the end. Waiting for a worker to import torch is a good time for them.
LATER_IMPORTS = ("benchmark.reports.text", "scipy.stats", "pyarrow.parquet")


@dataclass(frozen=True)
class Request:
    """A method that a worker is describing."""

    label: str
    plugin: Plugin
    named: bool  # False if it only came with `all`
    answer: Future[Any]


@dataclass(frozen=True)
class Plan:
    config: Config
    suite: Suite
    train_suite: Suite | None
    splits: list[Split]
    methods: dict[str, Description | Failure]
    cells: dict[str, list[Cell]]

    @property
    def tables(self) -> Tables:
        every = (task for s in self.splits for task in (*s.train, *s.validation, *s.test))
        return {(task.name, task.digest): task for task in every}


def request_methods(config: Config, registry: Registry, pool: LocalPool) -> list[Request]:
    """Start describing the config's methods, which goes on while the suite loads."""
    for name in config.parameters:
        # A built-in config's parameters are for built-in methods, which are always there.
        if name not in registry.names and "." not in name:
            raise unknown("method under the config's parameters:", name, registry.names)
    specs = [parse_spec(text) for text in config.methods]
    if any(spec.name == "all" and spec.parameters for spec in specs):
        raise BenchError("`all` takes no parameters. Set them under `training` in a config.")
    wanted = {
        one.label: (one, *registry.resolve(one))
        for spec in specs
        for one in (map(Spec, registry.names) if spec.name == "all" else [spec])
    }
    requests = []
    for label, (spec, plugin, chain) in wanted.items():
        given: dict[str, Any] = {}
        for link in reversed(chain):
            given |= config.parameters.get(link.name, {}) | link.parameters
        answer = pool.call_in_turn(Worker.describe, label, plugin, config.training, given)
        requests.append(Request(label, plugin, spec in specs, answer))
    return requests


def settle(requests: Sequence[Request], suite: Suite) -> dict[str, Description | Failure]:
    """A broken plugin stays in as a failure, so that it breaks only itself."""
    methods: dict[str, Description | Failure] = {}
    for request in requests:
        method: Description | Failure = request.answer.result()
        if isinstance(method, Failure):
            if method.kind == "input":
                raise BenchError(method.reason)
            if request.plugin.by_import_path:
                raise BenchError(f"Cannot load {request.label}: {method.reason}.")
            unfit = f"{method.reason}." if method.kind == "no method" else None
        else:
            unfit = why_unfit(method, suite)
        if unfit and request.named:
            raise BenchError(unfit)
        if not unfit:
            methods[request.label] = method
    return methods


def why_unfit(method: Description, suite: Suite) -> str | None:
    if objection := method.objections[suite.kind]:
        return (
            f"{method.label} cannot run on the {suite.kind} tasks of {suite.name}: {objection}. "
            "Choose with --methods; `all` takes those that can."
        )
    known = set(method.trained_on)
    for task in suite.tables if known else ():
        if known & {
            task.name,
            task.digest,
            *(fingerprints(task) if isinstance(task, Table) else ()),
        }:
            return f"{method.label} was trained on {task.name}, so it cannot be scored there."
    return None


def make_splits(config: Config, suite: Suite, source: Suite | None) -> list[Split]:
    if config.ways and suite.kind not in ("image", "graph"):
        raise BenchError(f"--ways is for suites of images or graphs, and {suite.name} is not one.")
    if config.target_scale == "support" and KINDS[suite.kind]:
        raise BenchError(f"{suite.name} has class labels, which --target-scale cannot scale.")
    if isinstance(suite, SeededSuite):
        if source or config.together or isinstance(config.splits, list):
            raise BenchError(f"{suite.name} makes its own splits; give only their number.")
        return seeded_splits(suite, config.splits, config.ways)
    if source and (source.kind != suite.kind or not source.tables):
        raise BenchError(
            f"{source.name} has {source.kind} tasks, and {suite.name} {suite.kind} tasks."
        )
    for names in config.together:
        named([*suite.tables, *(source.tables if source else ())], names)
    if isinstance(config.splits, list):
        if source:
            raise BenchError("Give either a file of splits or --train-suite, not both.")
        return given_splits(suite, [split.model_dump() for split in config.splits], config.together)
    if source:
        return transfer_splits(source, suite, config.splits, config.seed, config.together)
    return draw_splits(suite, config.splits, config.seed, config.together)


def check_splits(config: Config, splits: Sequence[Split], learners: Sequence[str]) -> None:
    tested = {table for split in splits for table in split.test}
    used = tested.union(*(split.train + split.validation for split in splits if learners))
    for task in sorted(used, key=lambda task: task.name):
        if reason := task.too_few(max(config.shots)):
            raise BenchError(
                f"{max(config.shots)} shots leave no query rows in {task.name}: {reason}."
            )
    if learners and not all(split.train and split.validation for split in splits):
        raise BenchError(
            f"Too few tables in {config.train_suite or config.suite} for {learners[0]}: it needs "
            "unrelated tables for meta-training, meta-validation and meta-test, so at least 3. "
            "Add tables, or meta-train on others with --train-suite."
        )
    searched = set(config.tuned_on)
    if searched and (tuned := sorted(table.name for table in tested if marks(table) & searched)):
        raise BenchError(
            f"The config {config.name} was tuned on {', '.join(tuned[:3])}, so it cannot be tested "
            "there. Tune on another suite, or leave these out with `bench tune --holdout`."
        )


def names_of(tables: Sequence[Task]) -> Names:
    return tuple((table.name, table.digest) for table in tables)


def cells_of(method: Description, kind: str, config: Config, splits: Sequence[Split]) -> list[Cell]:
    protocol = Protocol(config.seed, config.episodes, config.queries, config.target_scale)
    one_model = method.meta_learns and not config.model_per_shots
    return [
        Cell(
            method=method,
            kind=kind,
            split=split.index,
            train=names_of(split.train) if method.meta_learns else (),
            validation=names_of(split.validation) if method.meta_learns else (),
            test=names_of(split.test),
            shots=shots,
            protocol=protocol,
            train_seed=config.seed if config.train_seed is None else config.train_seed,
        )
        for split in splits
        for shots in ([tuple(config.shots)] if one_model else [(n,) for n in config.shots])
    ]


def make_plan(
    config: Config, requests: Sequence[Request], suite: Suite, source: Suite | None = None
) -> Plan:
    splits = make_splits(config, suite, source)
    check_splits(config, splits, [])
    methods = settle(requests, suite)
    loaded = {label: one for label, one in methods.items() if isinstance(one, Description)}
    check_splits(config, splits, [label for label, one in loaded.items() if one.meta_learns])
    cells = {
        label: cells_of(method, suite.kind, config, splits) for label, method in loaded.items()
    }
    return Plan(config, suite, source, splits, methods, cells)


def plan_run(
    config: Config, plugins: Sequence[Path], data_dir: Path | None, pool: LocalPool
) -> Plan:
    requests = request_methods(config, Registry(plugins, config.variants), pool)
    from benchmark.data.suites import load_suite

    suite, source = (
        load_suite(name, data_dir=data_dir, seed=config.seed) if name else None
        for name in (config.suite, config.train_suite)
    )
    if suite is None:
        raise BenchError("--suite is empty. Name a suite or a folder.")
    for module in LATER_IMPORTS:
        if not all(request.answer.done() for request in requests):
            import_module(module)
    return make_plan(config, requests, suite, source)
