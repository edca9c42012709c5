"""Running the cells that the store lacks."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any

from benchmark.runner.cell import Cell, Job, Outcome
from benchmark.runner.failure import Failure
from benchmark.runner.store import Store
from benchmark.runner.workers.pool import Pool
from benchmark.runner.workers.worker import Tables

RESIZE_SECONDS = 5.0  # how soon a cluster's new workers get cells


def unfinished(cells: Iterable[Cell], store: Store, details: bool = False) -> list[Cell]:
    """The cells to run. One of each method comes first, to show its faults and its cost early.

    Meta-learners come next, so that short cells fill the end of the run.
    """

    def is_stored(cell: Cell) -> bool:
        stored = store.cell(cell.key)
        if stored and details and stored.header["training"] and not store.fit(cell.fit_key)[0]:
            return False
        return stored is not None and (stored.header["details"] or not details)

    distinct = {cell.key: cell for cell in cells}
    missing = [cell for cell in distinct.values() if not is_stored(cell)]
    first = {cell.method.key: cell for cell in reversed(missing)}
    return sorted(missing, key=lambda c: (c is not first[c.method.key], not c.method.meta_learns))


def sweep(
    cells: Iterable[Cell],
    tables: Tables,
    store: Store,
    pool: Pool,
    on_end: Callable[[Cell, Outcome | Failure], None],
    *,
    details: bool = False,
    checkpoint_seconds: float = 60.0,
) -> None:
    """Store each cell as it ends, and each checkpoint as its meta-training pauses."""
    waiting = deque(cells)
    running: dict[Future[Any], Job] = {}
    while waiting or running:
        # One job waits behind each worker, so that none idles while the store is written.
        for _ in range(min(len(waiting), 2 * pool.size() - len(running))):
            cell = waiting.popleft()
            checkpoint = store.fit(cell.fit_key) if cell.method.meta_learns else (None, 0.0)
            job = Job(cell, details, *checkpoint, checkpoint_seconds)
            running[pool.submit(job, tables)] = job
        for future in wait(running, RESIZE_SECONDS, FIRST_COMPLETED).done:
            job = running.pop(future)
            cell = job.cell
            outcome: Outcome | Failure = future.result()
            if isinstance(outcome, Failure):
                store.save_failure(cell.key, outcome)
                on_end(cell, outcome)
                continue
            if outcome.checkpoint and outcome.checkpoint != job.checkpoint:
                store.save_fit(cell.fit_key, outcome.checkpoint, outcome.seconds_trained)
            if outcome.scores is None:
                waiting.appendleft(cell)
            else:
                store.save_cell(cell.key, outcome.scores)
                on_end(cell, outcome)
