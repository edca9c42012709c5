"""What an MLflow run holds."""

import json
import math
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mlflow.entities import Metric, Param, RunTag

from benchmark.reports.results import Results
from benchmark.reports.statistics import summarise
from benchmark.reports.text import as_text
from benchmark.runner.store import Record, row_cells
from benchmark.storage import hash_of

KEY_TAG = "fewbench.key"
CURVE_POINTS = 100
PROTOCOL = ("episodes", "queries", "target_scale", "seed", "train_seed", "pair_by")


def run_key(record: Record, row: tuple[str, int]) -> str:
    cells = [cell["key"] for cell in row_cells(record, *row)]
    return hash_of(row, cells, record["config"]["pair_by"])


def find_run(client: Any, experiment: str, record: Record, row: tuple[str, int]) -> Any:
    found = client.search_runs([experiment], f"tags.`{KEY_TAG}` = '{run_key(record, row)}'")
    return found[0] if found else None


def log_rows(
    client: Any, experiment: str, results: Results, rows: list[tuple[str, int]], attach: bool
) -> None:
    """Create or complete the run of each (method, shots). Its key tag finds it again."""
    record = results.record
    with tempfile.TemporaryDirectory() as folder:
        if attach:
            Path(folder, "table.txt").write_text(as_text(results), encoding="utf-8")
            # The cell keys of a large sweep would be copied to each of its runs.
            summary = {key: value for key, value in record.items() if key != "methods"}
            Path(folder, "config.json").write_text(json.dumps(summary, indent=1, default=str))
        for row in rows:
            label, shots = row
            run = find_run(client, experiment, record, row) or client.create_run(
                experiment, tags={KEY_TAG: run_key(record, row)}, run_name=f"{label}, {shots} shots"
            )
            if run.info.status != "FINISHED":
                client.log_batch(
                    run.info.run_id,
                    list(metrics(results, label, shots)),
                    [p for p in parameters(results, label, shots) if p.key not in run.data.params],
                    tags(results, label),
                )
                client.set_terminated(run.info.run_id)
            if attach:
                client.log_artifacts(run.info.run_id, folder, f"command-{results.record['id']}")


def allowed(key: str) -> str:
    return re.sub(r"[^\w.\- ]", "_", key)[:200]


def metrics(results: Results, label: str, shots: int) -> Iterator[Metric]:
    cells = results.cells_of(label, shots)
    # The cells' own time makes a repeated value identical, and MLflow then stores it once.
    stamp = int(1000 * max(cell.header["finished_at"] for cell in cells.values()))
    row, metric = results.row(label, shots), results.metric
    summary = summarise(results.by_unit(label, shots))
    times = results.times(label, shots)
    for name, value in {
        f"test_{metric}": summary.mean,
        f"test_{metric}_standard_error": summary.standard_error,
        "meta_train_seconds": times["train"].mean(),
        "meta_test_seconds": times["test"].mean(),
    }.items():
        if math.isfinite(value):
            yield Metric(name, float(value), stamp, 0)
    for split, value in row.groupby("split")["value"].mean().items():
        yield Metric(f"split_{metric}", float(value), stamp, int(split))
    for split, cell in cells.items():
        if training := cell.header["training"]:
            stride = math.ceil(len(training["steps"]) / CURVE_POINTS)
            for curve in ("train_loss", "validation_error"):
                for step, value in list(zip(training["steps"], training[curve], strict=True))[
                    ::stride
                ]:
                    yield Metric(f"{curve}/split_{split:02}", value, stamp, step)


def parameters(results: Results, label: str, shots: int) -> list[Param]:
    record = results.record
    config = record["config"]
    values = {
        "method": label,
        "shots": shots,
        "suite": record["suite"]["label"],
        "train_suite": record["train_suite"] and record["train_suite"]["label"],
        "config": config["name"],
        "splits": len(record["splits"]),
        **{key: config[key] for key in PROTOCOL},
        **{f"method.{key}": value for key, value in record["methods"][label]["parameters"].items()},
    }
    return [Param(allowed(key), str(value)[:6000]) for key, value in values.items()]


def tags(results: Results, label: str) -> list[RunTag]:
    record = results.record
    libraries = record["methods"][label]["libraries"]
    values = {
        **record["environment"],
        "mlflow.source.name": "bench run",
        "mlflow.source.git.commit": record["environment"]["git_commit"],
        "versions": " ".join(f"{name}=={version}" for name, version in sorted(libraries.items())),
        "data_hashes": " ".join(
            f"{name}={h[:12]}" for name, h in record["suite"]["tables"].items()
        ),
    }
    return [RunTag(key, str(value)[:5000]) for key, value in values.items() if value]
