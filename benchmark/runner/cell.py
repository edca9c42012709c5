"""A cell, the unit of work: one method on one split, for the shots that share a trained model."""

import time
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from benchmark.data.sources import Source
from benchmark.data.table import Array, Task
from benchmark.plugins.describe import Description
from benchmark.plugins.method import Method, Paused, Setting, seed_everything
from benchmark.runner.scoring import Protocol, score_task
from benchmark.storage import hash_of, pack, seed_of

Names = tuple[tuple[str, str], ...]  # (name, digest) of some tables


@dataclass(frozen=True)
class Cell:
    method: Description
    kind: str
    split: int
    train: Names
    validation: Names
    test: Names
    shots: tuple[int, ...]
    protocol: Protocol
    train_seed: int

    @cached_property
    def fit_key(self) -> str:
        """Decides the meta-trained model, which serves any episodes and queries."""
        place = (self.split, self.train, self.validation, self.shots, self.train_seed)
        return hash_of(self.method.key, place, self.protocol.target_scale)

    @cached_property
    def key(self) -> str:
        return hash_of(self.fit_key, self.test, vars(self.protocol))


@dataclass(frozen=True)
class Job:
    """A worker's turn at a cell. A long meta-training takes several."""

    cell: Cell
    details: bool = False  # keep each episode's rows and predictions
    checkpoint: bytes | None = None
    seconds_trained: float = 0.0
    pause_after: float = 60.0


@dataclass(frozen=True)
class Outcome:
    """`scores` is the cell's file, or None if the meta-training paused."""

    scores: bytes | None
    checkpoint: bytes | None
    seconds_trained: float
    seconds_tested: float = 0.0


def private_copies(tasks: list[Task]) -> list[Task]:
    """Whatever a plugin does to them, the next plugin gets the originals."""
    for task in tasks:
        _ = task.digest, getattr(task, "moments", None)  # cached once, and then copied
    return deepcopy(tasks)


def run_job(job: Job, method: Method, tables: Mapping[tuple[str, str], Task]) -> Outcome:
    cell = job.cell
    seed = seed_of(cell.train_seed, cell.split) % 2**31
    method.setting = Setting(
        seed, cell.shots, cell.protocol.target_scale, job.checkpoint, job.pause_after, cell.kind
    )
    if isinstance(first := tables[cell.test[0]], Source):
        pool = getattr(tables[cell.train[0]], "members", ()) if cell.train else ()
        method.setting = replace(
            method.setting, inputs=first.inputs, outputs=first.outputs, training_classes=len(pool)
        )
    seed_everything(seed)
    seconds = job.seconds_trained
    if cell.method.meta_learns:
        train, validation = (
            private_copies([tables[name] for name in side])
            for side in (cell.train, cell.validation)
        )
        start = time.perf_counter()
        try:
            method.meta_fit(train, validation)
        except Paused as pause:
            return Outcome(None, pause.checkpoint, seconds + time.perf_counter() - start)
        seconds += time.perf_counter() - start
        seed_everything(seed)  # the same state whether the model was trained or restored

    start = time.perf_counter()
    arrays: dict[str, Array] = {}
    blocks: list[dict[str, Any]] = []
    values: list[Array] = []
    for shots in cell.shots:
        for name in cell.test:
            scored = score_task(method, tables[name], shots, cell.split, cell.protocol, job.details)
            arrays |= {f"{len(blocks)}/{kind}": array for kind, array in scored.details.items()}
            values += scored.metrics.values()
            blocks.append(
                {
                    "shots": shots,
                    "dataset": name[0],
                    "metrics": list(scored.metrics),
                    "seconds": scored.seconds,
                }
            )
    header = {
        "key": cell.key,
        "blocks": blocks,
        "details": job.details,
        "seconds_trained": seconds,
        "training": getattr(method, "training_", None) if cell.method.meta_learns else None,
        "finished_at": time.time(),
    }
    content = pack(header, arrays | {"values": np.stack(values)})
    return Outcome(
        content, getattr(method, "checkpoint_", None), seconds, time.perf_counter() - start
    )
