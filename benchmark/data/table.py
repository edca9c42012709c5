"""A preprocessed table, and a suite of them."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Table:
    """One regression task, with numeric features and the target standardised over all rows."""

    name: str
    X: Array  # (rows, features) float32
    y: Array  # (rows,) float32
    target: str
    features: tuple[str, ...]  # a one-hot column is named "column=level"
    numeric: Array  # (features,) bool, False for one-hot columns
    family: str | None = None  # tables of one family stay on one side of every split
    true_coef: Array | None = None  # (features,), known for generated tables only

    @cached_property
    def digest(self) -> str:
        """A hash of the values, whatever file they came from."""
        digest = hashlib.sha256(str(self.X.shape).encode())
        for array in (self.X, self.y, self.numeric):
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()[:32]

    @cached_property
    def moments(self) -> Array:
        """Mean outer product of the rows [x, y, 1]: all that a linear model's error depends on."""
        rows = np.column_stack([self.X, self.y, np.ones(len(self.y))])
        return rows.T @ rows / len(rows)


@dataclass(frozen=True)
class Suite:
    """Tables that are split into meta-training, meta-validation and meta-test sets."""

    name: str
    tables: tuple[Table, ...]
    missing: tuple[str, ...] = ()  # tables of the suite that a partial data folder lacks
    notes: tuple[str, ...] = ()  # how users' files were read, shown before a run
    shares: tuple[float, float] = (0.2, 0.2)  # of the tables, for meta-validation and meta-test
    kind: str = "table"

    @property
    def label(self) -> str:
        """The suite as captions name it."""
        count = len(self.tables)
        of = f" of {count + len(self.missing)}" if self.missing else ""
        return f"{self.name} ({count}{of} table{'s' if count > 1 or of else ''})"
