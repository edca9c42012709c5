"""Writing each episode's rows, predictions and coefficients, and the meta-trained models."""

from pathlib import Path
from typing import Any
from urllib.parse import quote
from uuid import uuid4

import pyarrow as pa
import pyarrow.parquet as pq

from benchmark.data.table import Array
from benchmark.runner.plan import Plan
from benchmark.runner.store import Store

LISTS = {
    "support": ("support_rows", pa.int64()),
    "query": ("query_rows", pa.int64()),
    "predictions": ("predictions", pa.float64()),
    "coef": ("coef", pa.float64()),
    "penalties": ("penalties", pa.float64()),
}
SCHEMA = pa.schema(
    {"method": pa.string(), "split": pa.int64(), "shots": pa.int64(), "dataset": pa.string()}
    | {"episode": pa.int64()}
    | {column: pa.list_(kind) for column, kind in LISTS.values()}
)


def export_run(plan: Plan, store: Store) -> Path:
    """Fill OUT/export, one cell at a time so that memory stays flat."""
    folder = store.folder / "export"
    draft = store.folder / f".{uuid4().hex}.tmp"
    try:
        with pq.ParquetWriter(draft, SCHEMA) as writer:
            for label, cells in plan.cells.items():
                for cell in cells:
                    if (stored := store.cell(cell.key)) is None:
                        continue
                    for index, block in enumerate(stored.header["blocks"]):
                        arrays = {name: stored.arrays.get(f"{index}/{name}") for name in LISTS}
                        place = {"method": label, "split": cell.split} | block
                        writer.write_table(block_rows(place, arrays, plan.config.episodes))
                    if model := store.fit(cell.fit_key)[0]:
                        shots = f"-shots{cell.shots[0]}" if plan.config.model_per_shots else ""
                        name = f"{quote(label, safe='[]=,+')}-split{cell.split}{shots}"
                        store.write(f"export/models/{name}.safetensors", model)
        folder.mkdir(exist_ok=True)
        draft.replace(folder / "episodes.parquet")
    finally:
        draft.unlink(missing_ok=True)
    features = {table.name: getattr(table, "features", ()) for table in plan.suite.tables}
    store.write_json("export/features.json", features)
    return folder


def block_rows(place: dict[str, Any], arrays: dict[str, Array | None], episodes: int) -> pa.Table:
    columns: dict[str, Any] = {name: [place[name]] * episodes for name in SCHEMA.names[:4]}
    columns["episode"] = range(episodes)
    for name, array in arrays.items():
        columns[LISTS[name][0]] = (
            [None] * episodes if array is None else list(array.reshape(episodes, -1))
        )
    return pa.table(columns, SCHEMA)
