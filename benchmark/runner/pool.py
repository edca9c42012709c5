"""Workers on this machine."""

import os
from concurrent.futures import Future, ThreadPoolExecutor
from queue import LifoQueue
from typing import Any, Protocol

from benchmark.runner.cell import Job
from benchmark.runner.worker import Tables, Worker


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
        self.threads = ThreadPoolExecutor(len(self.workers))

    def size(self) -> int:
        return len(self.workers)

    def call(self, action: Any, *arguments: Any) -> Future[Any]:
        """Run a method of `Worker` on the next idle one."""

        def on_idle_worker() -> Any:
            worker = self.idle.get()
            try:
                return action(worker, *arguments)
            finally:
                self.idle.put(worker)

        return self.threads.submit(on_idle_worker)

    def submit(self, job: Job, tables: Tables) -> Future[Any]:
        return self.call(Worker.run, job, tables)

    def close(self) -> None:
        for worker in self.workers:
            worker.close()
        self.threads.shutdown(cancel_futures=True)
        for worker in self.workers:
            worker.discard()
