import socket
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import urlopen

import pytest
from mlflow import MlflowClient


def runs_in(out):
    client = MlflowClient(f"sqlite:///{out}/mlflow.db")
    runs = client.search_runs([client.get_experiment_by_name("fewbench").experiment_id])
    assert {run.info.status for run in runs} == {"FINISHED"}
    by_name = {run.info.run_name: run for run in runs}
    assert len(by_name) == len(runs)
    return client, by_name


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def test_mlflow_holds_each_row_once_whatever_happens(bench):
    # A server that has gone away loses nothing, and its password is kept out of everything.
    uri = f"http://ann:s3cr%40t@127.0.0.1:{free_port()}"
    result = bench.run("zero", "--tracking", "--tracking-uri", uri)
    assert "catches up" in result.stderr
    stored = b"".join(f.read_bytes() for f in (bench.folder / "out").rglob("*") if f.is_file())
    assert b"s3cr" not in stored + (result.stdout + result.stderr).encode()

    # Two commands at once, which also catch up on the first.
    shared = "shared[check_every=2,steps=4]"
    both = [bench.start(*bench.small(m, "--tracking")) for m in (f"mean,{shared}", "mean,ridge")]
    for process in both:
        assert "Logged to MLflow" in process.communicate()[1]
    client, runs = runs_in(bench.folder / "out")
    assert set(runs) == {f"{m}, 3 shots" for m in ("zero", "mean", "ridge", shared)}
    curve = client.get_metric_history(
        runs[f"{shared}, 3 shots"].info.run_id, "validation_error/split_02"
    )
    assert [point.step for point in curve] == [2, 4]

    # What a kill during logging leaves, in a folder that has since moved.
    moved = (bench.folder / "out").rename(bench.folder / "moved")
    with closing(sqlite3.connect(moved / "mlflow.db")) as database, database:
        database.execute("UPDATE runs SET status = 'RUNNING'")
    (moved / "tracking/local.json").unlink()
    table = bench.run("ridge", "--tracking", "--out", moved).stdout
    client, runs = runs_in(moved)
    run, scores = runs["ridge, 3 shots"], bench.scores(moved)
    assert len(runs) == 4
    assert run.data.metrics["test_mse"] == pytest.approx(
        scores.groupby("dataset")["value"].mean().mean()
    )
    history = client.get_metric_history(run.info.run_id, "split_mse")
    by_split = scores.groupby("split")["value"].mean().to_dict()
    assert [point.value for point in history] == pytest.approx(list(by_split.values()))
    assert "numpy==" in run.data.tags["versions"]
    assert "t0=" in run.data.tags["data_hashes"]
    artifacts = Path(unquote(urlsplit(run.info.artifact_uri).path))
    assert artifacts.is_relative_to(moved)
    assert table in [file.read_text() for file in artifacts.glob("*/table.txt")]


def test_the_ui_serves_the_runs_and_stops(bench):
    bench.run("mean")
    port = free_port()
    server = bench.start("ui", "--out", "out", "--port", port)
    try:
        assert server.stdout.readline().startswith(f"http://127.0.0.1:{port}/#/experiments/1/runs")
        url = f"http://127.0.0.1:{port}/api/2.0/mlflow/experiments/get?experiment_id=1"
        assert b"fewbench" in urlopen(url, timeout=60).read()
    finally:
        server.terminate()
        server.communicate(timeout=60)
    with pytest.raises(OSError):
        urlopen(url, timeout=5)
