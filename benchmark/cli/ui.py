"""`bench ui`."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from typing import Annotated

from typer import Option

from benchmark import DEFAULT_OUT
from benchmark.cli import options
from benchmark.errors import BenchError

HOST = "127.0.0.1"


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def ui(
    out: options.Out = DEFAULT_OUT,
    port: Annotated[int, Option(min=1, max=65535)] = 5000,
) -> None:
    """Open the runs in MLflow's web interface, on this machine only."""
    from benchmark.runner.store import Store
    from benchmark.tracking.tracker import Tracker

    store = Store(out)
    if not (records := store.records()):
        raise BenchError(
            f"No runs in {out}. Start with `bench run`, or name the folder with --out."
        )
    if is_listening(port):
        raise BenchError(f"Port {port} is in use. Choose another with --port.")
    tracker = Tracker(store, None)
    tracker.sync(records, None)
    view = "workflowType=machine_learning&orderByKey=metrics.%60test_mse%60&orderByAsc=true"
    link = f"http://{HOST}:{port}/#/experiments/{tracker.experiment}/runs?{view}"
    server = subprocess.Popen(
        [
            *(sys.executable, "-m", "mlflow", "server", "--backend-store-uri", tracker.uri),
            *("--host", HOST, "--port", str(port), "--workers", "1", "--no-serve-artifacts"),
            *("--default-artifact-root", (store.folder / "artifacts").as_uri()),
            *("--uvicorn-opts", "--log-level warning"),
        ],
        env=os.environ | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"},
        stdout=sys.stderr,
        start_new_session=True,
    )
    try:
        while server.poll() is None and not is_listening(port):
            time.sleep(0.2)
        if server.poll() is None:
            print(f"{link}\nPress Ctrl-C to stop.", flush=True)
        raise BenchError(f"MLflow's server ended with status {server.wait()}.")
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGTERM)
