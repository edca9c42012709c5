"""Putting together the commands that scored the same episodes."""

import tarfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmark.errors import BenchError, unknown
from benchmark.reports.results import Results
from benchmark.runner.store import Record, Store


def open_store(path: Path, stack: ExitStack) -> Store:
    """A run folder, or an archive of one unpacked until `stack` closes."""
    if not path.is_file():
        return Store(path)
    folder = Path(stack.enter_context(TemporaryDirectory()))
    try:
        with tarfile.open(path) as archive:
            archive.extractall(folder, filter="data")
    except (tarfile.TarError, EOFError):
        raise BenchError(f"{path} is neither a run folder nor a file from --archive.") from None
    return Store(folder)


def episode_settings(record: Record) -> dict[str, Any]:
    """What decides the episodes, and what a meta-learner may have seen before them."""
    config, suite = record["config"], record["suite"]
    return {
        "suite": suite["name"],
        **{key: config[key] for key in ("seed", "episodes", "queries", "target_scale")},
        "number of splits": len(record["splits"]),
        "training suite": record["train_suite"] and record["train_suite"]["label"],
        "tables": suite["tables"],
        "splits": record["splits"],
    }


def differences(reference: Record, other: Record) -> Iterator[str]:
    ours, theirs = episode_settings(reference), episode_settings(other)
    differing = [key for key in ours if ours[key] != theirs[key]]
    plain = [key for key in differing if not isinstance(ours[key], dict | list)]
    yield from (f"{key} {theirs[key]}, not {ours[key]}" for key in plain)
    if differing and not plain:
        yield f"other {differing[0]}"
    if missing := set(reference["config"]["shots"]) - set(other["config"]["shots"]):
        yield f"no scores at {', '.join(map(str, sorted(missing)))} shots"


def merge(stores: Sequence[Store], run: str | None = None) -> tuple[Results, list[str]]:
    """The first folder's latest command, or `run`, with the methods of all that match it.

    Where several scored one method, the latest counts; an older version never stands in for one
    that failed. Also returns a line for each command or method that was left out.
    """
    found = [(store, record) for store in stores for record in store.records()]
    for store in stores:
        if not any(own is store for own, _ in found):
            raise BenchError(f"No runs in {store.folder}. Name the run folder with --out.")
    by_id = {record["id"]: (store, record) for store, record in found}
    if run is not None and run not in by_id:
        raise unknown("run", run, by_id)
    home, reference = by_id[run] if run else [pair for pair in found if pair[0] is stores[0]][-1]
    merged = Results.load(home, reference | {"methods": with_origin(reference)})
    left_out, matched = [], {home}
    newest = {label: method["key"] for label, method in reference["methods"].items()}
    unfinished: dict[str, str] = {}
    for store, record in sorted(found, key=lambda pair: -pair[1]["started_at"]):
        if reasons := "; ".join(differences(reference, record)):
            left_out.append(f"Not merged: run {record['id']} in {store.folder} has {reasons}.")
            continue
        matched.add(store)
        wanted = {
            label: method
            for label, method in with_origin(record).items()
            if method["key"] == newest.setdefault(label, method["key"])
            and (label not in merged.methods or label in merged.problems)
        }
        other = Results.load(store, record | {"methods": wanted})
        unfinished |= other.problems
        if finished := [label for label in wanted if label not in other.problems]:
            merged.cells |= other.cells
        for label in finished:
            merged.record["methods"][label] = wanted[label]
            merged.problems.pop(label, None)
    for store in set(stores) - matched:
        raise BenchError(next(line for line in left_out if f" {store.folder} " in line))
    left_out += [f"Not merged: {why}" for m, why in unfinished.items() if m not in merged.methods]
    return merged, left_out


def with_origin(record: Record) -> dict[str, Any]:
    """The record's methods, each noting the command that scored it."""
    origin = {key: record[key] for key in ("id", "config", "environment")}
    return {label: {"origin": origin} | method for label, method in record["methods"].items()}
