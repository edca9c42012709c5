"""Progress and messages, on standard error."""

import sys
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from benchmark.runner.cell import Cell, Outcome
from benchmark.runner.failure import Failure

LINE_SECONDS = 15.0  # between lines, when standard error is not a terminal


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


class CellProgress:
    """The time left follows from the mean cost of each method's finished cells."""

    def __init__(self, cells: Sequence[Cell], workers: int) -> None:
        self.count, self.workers = len(cells), workers
        self.left = Counter(cell.method.label for cell in cells)
        self.ended: Counter[str] = Counter()
        self.seconds: defaultdict[str, float] = defaultdict(float)
        self.failed: set[str] = set()
        self.printed = time.monotonic()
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
        self.task = self.bar.add_task(f"0/{self.count} cells", total=self.count)

    def __call__(self, cell: Cell, outcome: Outcome | Failure) -> None:
        label = cell.method.label
        if isinstance(outcome, Outcome):
            self.seconds[label] += outcome.seconds_trained + outcome.seconds_tested
        elif label not in self.failed:
            self.failed.add(label)
            say(f"{label} failed on split {cell.split}: {outcome.reason}")
        self.left[label] -= 1
        self.ended[label] += 1
        work = sum(self.seconds[m] / count * self.left[m] for m, count in self.ended.items())
        bound = "about" if len(self.ended) == len(self.left) else "at least"
        left = timedelta(seconds=round(work / self.workers))
        status = f"{self.ended.total()}/{self.count} cells, {bound} {left} left ({label})"
        self.bar.update(self.task, advance=1, description=status)
        if self.bar.disable and time.monotonic() - self.printed > LINE_SECONDS:
            self.printed = time.monotonic()
            say(status)
