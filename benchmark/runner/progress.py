"""Progress and messages, on standard error."""

import sys
import time
from collections.abc import Sequence
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from benchmark.runner.cell import Cell
from benchmark.runner.failure import Failure

META_WEIGHT = 30  # a guess at a meta-training's cost, in single-task cells
LINE_SECONDS = 15.0  # between lines, when standard error is not a terminal


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def weight(cell: Cell) -> int:
    return META_WEIGHT if cell.method.meta_learns else 1


class CellProgress:
    def __init__(self, cells: Sequence[Cell]) -> None:
        self.count, self.ended = len(cells), 0
        self.total, self.done = sum(map(weight, cells)), 0
        self.failed: set[str] = set()
        self.started = self.printed = time.monotonic()
        console = Console(stderr=True)
        self.bar = Progress(
            BarColumn(),
            TimeElapsedColumn(),
            TextColumn("{task.description}", markup=False),
            console=console,
            transient=True,
            disable=not console.is_terminal,
            refresh_per_second=2,
        )
        self.task = self.bar.add_task(f"0/{self.count} cells", total=self.total)

    def __call__(self, cell: Cell, failure: Failure | None) -> None:
        label = cell.method.label
        if failure and label not in self.failed:
            self.failed.add(label)
            say(f"{label} failed on split {cell.split}: {failure.reason}")
        self.ended += 1
        self.done += weight(cell)
        now = time.monotonic()
        left = timedelta(seconds=round((now - self.started) * (self.total / self.done - 1)))
        status = f"{self.ended}/{self.count} cells, about {left} left ({label})"
        self.bar.update(self.task, completed=self.done, description=status)
        if self.bar.disable and now - self.printed > LINE_SECONDS:
            self.printed = now
            say(status)
