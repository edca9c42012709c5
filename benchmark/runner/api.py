"""One benchmark run, for both the command and Python."""

import io
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from benchmark import DEFAULT_OUT
from benchmark.config import Config, load_config
from benchmark.errors import BenchError
from benchmark.runner.cell import Cell, Outcome
from benchmark.runner.failure import Failure
from benchmark.runner.plan import Plan, plan_run
from benchmark.runner.progress import CellProgress, say
from benchmark.runner.record import make_record
from benchmark.runner.store import Record, Store
from benchmark.runner.sweep import sweep, unfinished
from benchmark.runner.workers.cluster import ClusterPool
from benchmark.runner.workers.pool import LocalPool, Pool

if TYPE_CHECKING:
    import pandas as pd

    from benchmark.reports.results import Results


@dataclass(frozen=True, kw_only=True)
class Execution:
    """Where and how cells run. None of it changes a score, and none of it is stored."""

    out: Path = DEFAULT_OUT
    plugins: Sequence[Path] = ()
    data_dir: Path | None = None
    jobs: int | None = None
    timeout: float | None = None
    scheduler: str | None = None
    tracking: bool = True
    tracking_uri: str | None = None
    export: bool = False
    checkpoint_seconds: float = 60.0

    def __post_init__(self) -> None:
        for name in ("jobs", "timeout"):
            if (value := getattr(self, name)) is not None and not 0 < value < 2e6:
                raise BenchError(f"Bad {name}: {value}. It should be above 0 and under 2,000,000.")


class CellsFailed(RuntimeError):
    """Some cells failed. `scores` holds those that finished."""

    def __init__(self, message: str, scores: "pd.DataFrame") -> None:
        super().__init__(message)
        self.scores = scores


def settings_from(
    config: str | Path = "default",
    out: str | Path = DEFAULT_OUT,
    plugins: str | Path | Sequence[str | Path] | None = None,
    data_dir: str | Path | None = None,
    **options: Any,
) -> tuple[Config, Execution]:
    """Sort a command's flags into what decides the scores, and what does not."""
    how = {key: options.pop(key) for key in Execution.__annotations__ if key in options}
    folders = [plugins] if isinstance(plugins, str | Path) else plugins or ()
    return load_config(config, **options), Execution(
        out=Path(out),
        plugins=[Path(folder) for folder in folders],
        data_dir=None if data_dir is None else Path(data_dir),
        **how,
    )


def run(methods: str | Sequence[str] | None = None, **options: Any) -> "pd.DataFrame":
    """Do what `bench run` does, and return the rows of `scores.parquet`.

    `options` are the command's other flags and the config's keys, such as `config="quick"`,
    `shots=[3, 5]`, `suite="ctr23"`, `out="runs"`, `jobs=2` or `tracking=False`. Raises
    `BenchError` for bad input, and `CellsFailed` if any cell failed.
    """
    results = execute(*settings_from(methods=methods, **options))
    if results.problems:
        raise CellsFailed("\n".join(results.problems.values()), results.scores)
    return results.scores


def execute(config: Config, how: Execution) -> "Results":
    """Plan, run what the store lacks, print the tables, and bring MLflow up to date."""
    store = Store(how.out)
    with ExitStack() as stack:
        local = stack.enter_context(closing(LocalPool(how.jobs, how.timeout)))
        plan = plan_run(config, how.plugins, how.data_dir, local)
        from benchmark.tracking.tracker import Tracker

        tracker = Tracker(store, how.tracking_uri) if how.tracking else None
        if tracker:
            tracker.check()
        pool: Pool = local
        if how.scheduler:
            pool = stack.enter_context(closing(ClusterPool(how.scheduler, how.timeout)))
            local.close()
        record = start_record(plan, store)
        every = [cell for cells in plan.cells.values() for cell in cells]
        cells = unfinished(every, store, how.export)
        say(f"{plan.suite.label}: {len(cells)} cells to run, {len(every) - len(cells)} reused.")
        progress = CellProgress(cells, pool.size())

        def on_end(cell: Cell, outcome: Outcome | Failure) -> None:
            progress(cell, outcome)
            if tracker:
                tracker.sync_now_and_then(record)

        with progress.bar:
            sweep(
                cells,
                plan.tables,
                store,
                pool,
                on_end,
                details=how.export,
                checkpoint_seconds=how.checkpoint_seconds,
            )
    results = publish(plan, record, store, how.export)
    if tracker:
        tracker.finish(results)
    return results


def start_record(plan: Plan, store: Store) -> Record:
    for suite in filter(None, (plan.suite, plan.train_suite)):
        for note in suite.notes:
            say(note)
    record = make_record(plan)
    store.save_record(record)
    for label, method in plan.methods.items():
        if isinstance(method, Failure):
            say(f"{label} cannot be loaded: {method.reason}")
            store.save_failure(record["methods"][label]["key"], method)
    return record


def publish(plan: Plan, record: Record, store: Store, export: bool) -> "Results":
    from benchmark.reports.results import Results
    from benchmark.reports.text import print_tables
    from benchmark.runner.export import export_run

    results = Results.load(store, record)
    print_tables(results)
    buffer = io.BytesIO()
    results.scores.to_parquet(buffer, index=False)
    store.write("scores.parquet", buffer.getvalue())
    if export:
        say(f"Exported to {export_run(plan, store)}")
    if results.problems:
        say(f"Tracebacks are in {store.folder / 'failures'}. The same command retries.")
    return results
