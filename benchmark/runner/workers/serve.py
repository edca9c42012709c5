"""A worker process. It answers pickled requests from its parent, and dies with it."""

import gc
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, BinaryIO

from benchmark.data.table import Task
from benchmark.errors import BenchError
from benchmark.plugins.contract import Verdict, check_method
from benchmark.plugins.describe import Description, describe
from benchmark.plugins.loader import NoMethod
from benchmark.plugins.method import Method, seed_everything
from benchmark.runner.cell import Job, Outcome, run_job
from benchmark.runner.failure import Failure


class Session:
    """Loading is a request of its own, so that imports do not count towards `--timeout`."""

    job: Job
    method: Method

    def __init__(self) -> None:
        self.tables: dict[tuple[str, str], Task] = {}

    def load(self, job: Job, tables: dict[tuple[str, str], Task]) -> None:
        self.tables |= tables
        if differences := job.cell.method.sources.differences_here():
            raise BenchError(f"This worker's code differs from the run's: {', '.join(differences)}")
        job.cell.method.build().prepare()  # may import torch, which the next line then seeds
        seed_everything(job.cell.train_seed % 2**31)  # constructors may draw numbers too
        self.job, self.method = job, job.cell.method.build()

    def run(self) -> Outcome:
        outcome = run_job(self.job, self.method, self.tables)
        if self.job.cell.method.meta_learns:
            gc.collect()  # Lightning's objects form cycles, which hold the copies of the tables
        return outcome


def check(method: Description) -> list[Verdict]:
    return check_method(method.build)


def failure_of(error: BaseException) -> Failure:
    reason = f"{type(error).__name__}: {error}".strip().partition("\n")[0]
    if isinstance(error, BenchError):
        return Failure(str(error), traceback.format_exc(), "input")
    if isinstance(error, NoMethod):
        return Failure(str(error), "", "no method")
    if isinstance(error, ModuleNotFoundError) and error.name:
        reason = f"it needs the module {error.name!r}, which is not installed"
    return Failure(reason, traceback.format_exc())


def listen(requests: BinaryIO, inbox: SimpleQueue[Any]) -> None:
    """The pipe closes when the parent dies, however it dies; end this process and its children."""
    try:
        while True:
            inbox.put(pickle.load(requests))
    except (EOFError, pickle.UnpicklingError):
        pass
    except Exception:
        traceback.print_exc()
    os.killpg(0, signal.SIGKILL)


def serve() -> None:
    # Keep the pipes to ourselves: what a plugin prints goes to standard error.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    inbox: SimpleQueue[tuple[str, tuple[Any, ...]]] = SimpleQueue()
    threading.Thread(target=listen, args=(requests, inbox), daemon=True).start()
    session = Session()
    actions: dict[str, Callable[..., Any]] = {
        "describe": describe,
        "check": check,
        "load": session.load,
        "run": session.run,
    }
    while True:
        action, arguments = inbox.get()
        try:
            reply = pickle.dumps(actions[action](*arguments))
        except BaseException as error:  # a plugin may call sys.exit
            reply = pickle.dumps(failure_of(error))
        try:
            replies.write(reply)
            replies.flush()
        except BrokenPipeError:
            os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    serve()
