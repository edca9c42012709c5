"""What the benchmarks share: running a command, and a worker's environment."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from benchmark.runner.workers.worker import ENVIRONMENT

BENCH = Path(sys.executable).with_name("bench")


@dataclass(frozen=True)
class Cost:
    wall: float
    processor: float  # of the command and its children
    megabytes: float  # of the largest process

    def __str__(self):
        return f"{self.wall:.1f} s ({self.processor:.1f} of processor, {self.megabytes:.0f} MB)"


def cost_of(*command, folder=None):
    began = time.monotonic()
    quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
    process = subprocess.Popen(list(map(str, command)), cwd=folder, **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, process.args
    return Cost(time.monotonic() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def in_a_workers_environment():
    """Start this script again with one thread, so that all sides of a comparison get the same."""
    if not ENVIRONMENT.items() <= os.environ.items():
        os.execve(sys.executable, [sys.executable, *sys.argv], os.environ | ENVIRONMENT)
