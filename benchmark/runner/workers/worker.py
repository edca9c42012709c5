"""A handle on a worker process, which can be killed and replaced."""

import math
import os
import pickle
import select
import signal
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from benchmark.data.table import Task
from benchmark.plugins.contract import Verdict
from benchmark.plugins.describe import Description
from benchmark.plugins.registry import Plugin
from benchmark.runner.cell import Job, Outcome
from benchmark.runner.failure import Failure

Tables = Mapping[tuple[str, str], Task]

#: One thread each, so that scores cannot depend on the number of cores or workers.
THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
ENVIRONMENT = {
    **dict.fromkeys(THREADS, "1"),
    "PYTHONHASHSEED": "0",
    "PYTHONFAULTHANDLER": "1",
    # glibc would hand each step's tensors back to the kernel and fault them in again.
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**29),
}
POLL_MILLISECONDS = 100
LOAD_SECONDS = 300.0
LOAD_SECONDS_WITH_TIMEOUT = 45.0


class Worker:
    """One thread uses it at a time; any thread may close it."""

    def __init__(self, timeout: float | None = None) -> None:
        self.timeout = timeout
        self.load_limit = max(timeout, LOAD_SECONDS_WITH_TIMEOUT) if timeout else LOAD_SECONDS
        self.process: subprocess.Popen[bytes] | None = None
        self.tables: set[tuple[str, str]] = set()
        self.guest: object = None
        self.closed = False

    def start(self) -> subprocess.Popen[bytes]:
        if self.process is None:
            self.tables, self.guest = set(), None
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "benchmark.runner.workers.serve"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(sys.path)},
                start_new_session=True,  # Ctrl-C is for the parent to handle
            )
        if self.closed:
            self.kill()
        return self.process

    def kill(self) -> None:
        if process := self.process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)

    def close(self) -> None:
        self.closed = True
        self.kill()

    def discard(self) -> int:
        """End the process, and return its exit status."""
        process = self.process
        if process is None:
            return 0
        self.kill()
        with suppress(BrokenPipeError), process:
            self.process = None
        return process.wait()

    def ask(self, action: str, *arguments: Any, limit: float | None) -> Any:
        """The worker's reply, or a `Failure` if it raises, dies or takes over `limit` seconds."""
        process = self.start()
        assert process.stdin and process.stdout
        with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
            pickle.dump((action, arguments), process.stdin, protocol=5)
            process.stdin.flush()
            deadline = time.monotonic() + (math.inf if limit is None else limit)
            poll = select.poll()
            poll.register(process.stdout, select.POLLIN)
            # A plugin's forked child can hold the pipe open after the worker has died.
            while process.poll() is None:
                if poll.poll(POLL_MILLISECONDS):
                    return pickle.load(process.stdout)
                if time.monotonic() > deadline:
                    self.discard()
                    allowed = self.timeout if action == "run" else limit
                    return Failure(f"timed out after {allowed:g} s")
        status = self.discard()
        how = (
            f"signal {-status} ({signal.strsignal(-status)})" if status < 0 else f"status {status}"
        )
        return Failure(f"its worker process died with {how}")

    def admit(self, plugin: Plugin, identity: object) -> None:
        """A process that has run a user's code runs nothing else, so plugins cannot interfere."""
        if self.guest not in (None, identity):
            self.discard()
        self.start()
        self.guest = identity if plugin.needs_own_process else None

    def describe(
        self, label: str, plugin: Plugin, training: dict[str, Any], given: dict[str, Any]
    ) -> Description | Failure:
        self.admit(plugin, object())
        answer = self.ask("describe", label, plugin, training, given, limit=self.load_limit)
        if self.guest and isinstance(answer, Description):
            self.guest = answer.key  # it may go on to run this method's cells
        return answer

    def check(self, method: Description) -> list[Verdict] | Failure:
        self.admit(method.plugin, method.key)
        return self.ask("check", method, limit=self.timeout)

    def run(self, job: Job, tables: Tables) -> Outcome | Failure:
        cell = job.cell
        self.admit(cell.method.plugin, cell.method.key)
        new = {*cell.train, *cell.validation, *cell.test} - self.tables
        self.tables |= new
        failure = self.ask("load", job, {name: tables[name] for name in new}, limit=self.load_limit)
        return failure or self.ask("run", limit=self.timeout and self.timeout - job.seconds_trained)
