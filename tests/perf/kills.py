"""Kill a run at random moments, beside an unbroken one: python tests/perf/kills.py [N]"""

import random
import signal
import sqlite3
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import psutil

METHODS = "ours[steps=60,width=8,tasks_per_step=4,check_every=10,validation_tasks=2],ridge,dt"


def start(out):
    command = [Path(sys.executable).with_name("bench"), "run", "--methods", METHODS, "--out", out]
    flags = ["--splits", "6", "--shots", "3,5", "--checkpoint-seconds", "0.1"]
    return subprocess.Popen(
        [*command, *flags], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )


def outcome(out):
    runs = sqlite3.connect(out / "mlflow.db").execute("SELECT name, status FROM runs ORDER BY name")
    return pd.read_parquet(out / "scores.parquet"), runs.fetchall()


def main(kills, root):
    began = time.monotonic()
    assert start(root / "unbroken").wait() == 0
    duration, (scores, runs) = time.monotonic() - began, outcome(root / "unbroken")
    rng, done, sweeps = random.Random(0), 0, 0
    while done < kills:
        out, finished = root / f"sweep{sweeps}", False
        while not finished:
            process = start(out)
            try:
                assert process.wait(rng.uniform(0.2, 0.6 * duration) if done < kills else None) == 0
                finished = True
            except subprocess.TimeoutExpired:
                workers = psutil.Process(process.pid).children(recursive=True)
                process.send_signal(rng.choice([signal.SIGKILL, signal.SIGTERM, signal.SIGINT]))
                process.wait()
                _, left = psutil.wait_procs(workers, timeout=10)
                assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in left)
                done += 1
        assert outcome(out)[0].equals(scores)
        assert outcome(out)[1] == runs
        sweeps += 1
    print(f"{done} kills over {sweeps} sweeps: the same scores and MLflow runs, and no orphan.")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(int(sys.argv[1]) if len(sys.argv) > 1 else 20, Path(folder))
