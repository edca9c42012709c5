"""The harness beside bare fits, and how it scales: python tests/perf/harness.py"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmark.runner.store import Store

BENCH = Path(sys.executable).with_name("bench")


def measure(out, *flags):
    """Processor seconds of the command and its workers, and the largest process's megabytes."""
    command = [BENCH, "run", "--jobs", "1", "--out", out, *map(str, flags)]
    began = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.monotonic() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def suite(folder, tables, rows):
    folder.mkdir()
    rng = np.random.default_rng(0)
    for index in range(tables):
        pd.DataFrame(rng.normal(size=(rows, 11))).add_prefix("x").to_parquet(
            folder / f"{index}.parquet"
        )
    return folder


def scaling(root):
    sizes = {"usual": (35, 5000, 20), "10x tables": (350, 5000, 20)}
    sizes |= {"10x rows": (35, 50_000, 20), "10x cells": (35, 5000, 200)}
    for name, (tables, rows, splits) in sizes.items():
        flags = [
            "--suite",
            suite(root / name, tables, rows),
            "--splits",
            splits,
            "--queries",
            "all",
        ]
        _, seconds, size = measure(
            root / f"{name} out", "--methods", "ridge,mean", "--no-tracking", *flags
        )
        print(f"{name}: {seconds:.1f} processor seconds, {size:.0f} MB", flush=True)


def overhead(root):
    """Run it on a quiet machine: the time inside the methods is wall time."""
    wall, _, _ = measure(root / "default")
    cells = (Store(root / "default").cell(f.stem).header for f in root.glob("default/cells/*"))
    inside = sum(c["seconds_trained"] + sum(b["seconds"] for b in c["blocks"]) for c in cells)
    print(
        f"default: {wall:.0f} s, {inside:.0f} s of it in the methods ({wall / inside - 1:.1%} more)"
    )
    print(f"the same again, from the store: {measure(root / 'default')[0]:.1f} s")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or ["scaling", "overhead"]:
            {"scaling": scaling, "overhead": overhead}[name](Path(scratch))
