"""One command's results, read from the store."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from benchmark.runner.store import Record, Store, StoredCell, row_cells

COLUMNS = ["suite", "method", "split", "shots", "dataset", "episode", "metric", "value"]


@dataclass
class Results:
    record: Record
    cells: dict[str, StoredCell]  # the finished ones, by key
    problems: dict[str, str] = field(default_factory=dict)  # by method
    other_metric: str | None = None  # in place of the suite's main one

    @classmethod
    def load(cls, store: Store, record: Record) -> Self:
        results = cls(record, {})
        for label, method in record["methods"].items():
            missing = []
            for cell in method["cells"]:
                if stored := store.cell(cell["key"]):
                    results.cells[cell["key"]] = without_predictions(stored)
                else:
                    missing.append(cell["key"])
            if "error" in method:
                results.problems[label] = f"{label} failed to load: {method['error']}"
            elif missing:
                reason = next(filter(None, map(store.failure, missing)), "not run yet")
                share = f"{len(missing)} of {len(method['cells'])} cells"
                results.problems[label] = f"{label} failed in {share}: {reason}"
        return results

    def only(self, labels: list[str]) -> Self:
        methods = {label: self.record["methods"][label] for label in labels}
        problems = {label: text for label, text in self.problems.items() if label in labels}
        return type(self)(self.record | {"methods": methods}, self.cells, problems)

    @property
    def methods(self) -> list[str]:
        return list(self.record["methods"])

    @property
    def shots(self) -> list[int]:
        return self.record["config"]["shots"]

    @property
    def metric(self) -> str:
        classifies = any(self.record["suite"]["classes"].values())
        return self.other_metric or ("accuracy" if classifies else "mse")

    @property
    def sign(self) -> int:
        """Scores times this are lower for better methods."""
        return -1 if self.metric == "accuracy" else 1

    @cached_property
    def unit(self) -> str:
        """The column whose values pair two methods' scores."""
        tested = {name for split in self.record["splits"] for name in split["test"]}
        return (
            "dataset"
            if self.record["config"]["pair_by"] == "table" and len(tested) > 1
            else "split"
        )

    def cells_of(self, label: str, shots: int) -> dict[int, StoredCell]:
        """The finished cells, by split."""
        return {
            cell["split"]: self.cells[cell["key"]]
            for cell in row_cells(self.record, label, shots)
            if cell["key"] in self.cells
        }

    def is_complete(self, label: str, shots: int) -> bool:
        return len(self.cells_of(label, shots)) == len(self.record["splits"])

    def complete(self, shots: int) -> list[str]:
        """The methods that may be averaged: a mean over surviving cells would flatter them."""
        return [label for label in self.methods if self.is_complete(label, shots)]

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row for each episode and metric."""
        places, values = [], [np.empty(0)]
        for label, method in self.record["methods"].items():
            for cell in method["cells"]:
                if stored := self.cells.get(cell["key"]):
                    values.append(stored.arrays["values"].ravel())
                    places += [
                        (label, cell["split"], block["shots"], block["dataset"], metric)
                        for block in stored.header["blocks"]
                        for metric in block["metrics"]
                    ]
        episodes = self.record["config"]["episodes"]
        frame = pd.DataFrame(places, columns=["method", "split", "shots", "dataset", "metric"])
        frame = frame.take(np.repeat(np.arange(len(places)), episodes)).reset_index(drop=True)
        return frame.assign(
            suite=self.record["suite"]["name"],
            episode=np.tile(np.arange(episodes), len(places)),
            value=np.concatenate(values),
            suite_tables=self.record["suite"]["label"],
            target_scale=self.record["config"]["target_scale"],
        )[[*COLUMNS, "suite_tables", "target_scale"]]

    @cached_property
    def _rows(self) -> dict[tuple[str, int], dict[str, pd.DataFrame]]:
        rows: dict[tuple[str, int], dict[str, pd.DataFrame]] = {}
        for (label, shots, metric), row in self.scores.groupby(["method", "shots", "metric"]):
            rows.setdefault((label, shots), {})[metric] = row[["split", "dataset", "value"]]
        return rows

    def metrics(self, label: str, shots: int) -> list[str]:
        return list(self._rows[label, shots])

    def step_metrics(self, label: str, shots: int) -> list[str]:
        """The metrics after 0, 1, 2... gradient steps, the last being the main one."""
        earlier = sum("_step_" in name for name in self.metrics(label, shots))
        return [*(f"{self.metric}_step_{step}" for step in range(earlier)), self.metric]

    def row(self, label: str, shots: int, metric: str | None = None) -> pd.DataFrame:
        """The scores behind one entry of a table."""
        return self._rows[label, shots][metric or self.metric]

    def by_unit(self, label: str, shots: int, metric: str | None = None) -> pd.Series:
        return self._unit_means[label, shots, metric or self.metric]

    @cached_property
    def _unit_means(self) -> dict[tuple[str, int, str], pd.Series]:
        means = self.scores.groupby(["method", "shots", "metric", self.unit])["value"].mean()
        return {key: own.droplevel([0, 1, 2]) for key, own in means.groupby(level=[0, 1, 2])}

    def times(self, label: str, shots: int) -> pd.DataFrame:
        """Seconds of meta-training and of meta-test, by split."""
        seconds = {
            split: (
                cell.header["seconds_trained"],
                sum(block["seconds"] for block in cell.header["blocks"] if block["shots"] == shots),
            )
            for split, cell in self.cells_of(label, shots).items()
        }
        return pd.DataFrame.from_dict(seconds, orient="index", columns=["train", "test"])

    def still_improving(self, label: str) -> tuple[int, int]:
        """How many of a method's fits were still improving when their budget ended, of how many."""
        keys = (cell["key"] for cell in self.record["methods"][label]["cells"])
        fits = [self.cells[key].header["training"] for key in keys if key in self.cells]
        return sum(fit["still_improving"] for fit in fits if fit), sum(map(bool, fits))


def without_predictions(cell: StoredCell) -> StoredCell:
    """Exported predictions can outweigh all the rest, and no table needs them."""
    heavy = ("/predictions", "/query")
    return StoredCell(cell.header, {k: v for k, v in cell.arrays.items() if not k.endswith(heavy)})
