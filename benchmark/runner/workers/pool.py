"""Workers on this machine."""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from queue import LifoQueue
from typing import Any, Protocol

from benchmark.runner.cell import Job
from benchmark.runner.workers.worker import Tables, Worker


class Pool(Protocol):
    """Its futures give an `Outcome` or a `Failure`."""

    def size(self) -> int: ...

    def submit(self, job: Job, tables: Tables) -> Future[Any]: ...

    def close(self) -> None: ...


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


class LocalPool:
    """A thread waits on each worker. Processes start when they are first needed."""

    def __init__(self, jobs: int | None, timeout: float | None) -> None:
        self.workers = [Worker(timeout) for _ in range(jobs or usable_cores())]
        self.idle: LifoQueue[Worker] = LifoQueue()
        for worker in self.workers:
            self.idle.put(worker)
        self.threads, self.line = ThreadPoolExecutor(len(self.workers)), ThreadPoolExecutor(1)

    def size(self) -> int:
        return len(self.workers)

    def on_idle_worker(self, action: Callable[..., Any], *arguments: Any) -> Any:
        worker = self.idle.get()
        try:
            return action(worker, *arguments)
        finally:
            self.idle.put(worker)

    def call_in_turn(self, action: Callable[..., Any], *arguments: Any) -> Future[Any]:
        """Run a method of `Worker`, a call at a time, so that one process does the imports."""
        return self.line.submit(self.on_idle_worker, action, *arguments)

    def submit(self, job: Job, tables: Tables) -> Future[Any]:
        return self.threads.submit(self.on_idle_worker, Worker.run, job, tables)

    def close(self) -> None:
        for worker in self.workers:
            worker.close()
        for threads in (self.line, self.threads):
            threads.shutdown(cancel_futures=True)
        for worker in self.workers:
            worker.discard()
