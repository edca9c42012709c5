"""Workers on a Dask cluster. Each Dask thread drives the same kind of process as a local run."""

import tempfile
import threading
import warnings
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmark.data.table import Task
from benchmark.errors import BenchError
from benchmark.plugins.describe import PARAMETER, Description
from benchmark.plugins.sources import Module
from benchmark.runner.cell import Job, Outcome
from benchmark.runner.failure import Failure
from benchmark.runner.workers.worker import Tables, Worker
from benchmark.storage import write_atomically

CONNECT_SECONDS = 10
on_thread = threading.local()


def with_local_files(method: Description, root: Path) -> Description:
    """Write the method's data files under `root`, and move its modules' paths beside them."""

    def moved(path: Path) -> Path:
        return root / method.key / path.resolve().relative_to(path.resolve().anchor)

    for path, content in method.files.values():
        write_atomically(moved(path), content)
    modules = method.sources.user_modules
    return replace(
        method,
        parameters=method.parameters
        | {
            name.removeprefix(PARAMETER): moved(path)
            for name, (path, _) in method.files.items()
            if name.startswith(PARAMETER)
        },
        sources=replace(
            method.sources,
            user_modules={name: Module(moved(m.path), m.source) for name, m in modules.items()},
        ),
    )


def run_remotely(job: Job, timeout: float | None, *tables: Task) -> Outcome | Failure:
    if not hasattr(on_thread, "worker") or on_thread.worker.timeout != timeout:
        on_thread.worker = Worker(timeout)
        on_thread.folder = tempfile.TemporaryDirectory(prefix="fewbench-")
    method = with_local_files(job.cell.method, Path(on_thread.folder.name))
    job = replace(job, cell=replace(job.cell, method=method))
    worker: Worker = on_thread.worker
    return worker.run(job, {(table.name, table.digest): table for table in tables})


def identity(table: Task) -> Task:
    return table


class ClusterPool:
    def __init__(self, address: str, timeout: float | None) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise BenchError(
                "--scheduler needs Dask. In a clone of fewbench, run: pip install '.[cluster]'"
            ) from None
        try:
            self.client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise BenchError(f"No Dask scheduler answers at {address}: {error}") from None
        self.timeout = timeout
        self.shipped: dict[tuple[str, str], Any] = {}

    def size(self) -> int:
        return max(1, sum(self.client.nthreads().values()))

    def submit(self, job: Job, tables: Tables) -> Future[Any]:
        cell = job.cell
        names = [*cell.train, *cell.validation, *cell.test]
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            for name in set(names) - self.shipped.keys():
                # As a task, unlike scattered data, a table outlives the workers that held it.
                self.shipped[name] = self.client.submit(identity, tables[name], pure=False)
            inputs = [self.shipped[name] for name in names]
            remote = self.client.submit(run_remotely, job, self.timeout, *inputs, pure=False)
        future: Future[Any] = Future()

        def relay(_: Any) -> None:
            try:
                future.set_result(remote.result())
            except BaseException as error:  # cancellation too
                future.set_result(Failure(f"the cluster lost the cell: {error!r}"))

        remote.add_done_callback(relay)
        return future

    def close(self) -> None:
        self.client.close()
