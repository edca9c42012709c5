"""A preprocessed table, and a suite of them."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from benchmark.data.sources import Source

Array = NDArray[Any]
Task: TypeAlias = "Table | Source"
Sides = tuple[Sequence[Task], Sequence[Task], Sequence[Task]]  # train, validation, test


def digest_of(*arrays: Array) -> str:
    digest = hashlib.sha256(str(arrays[0].shape).encode())
    for array in arrays:
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()[:32]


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
        return digest_of(self.X, self.y, self.numeric)

    def too_few(self, shots: int) -> str | None:
        """Why `shots` leave no queries, if they do not."""
        return f"it has {len(self.y)} rows" if shots >= len(self.y) else None

    @cached_property
    def moments(self) -> Array:
        """Mean outer product of the rows [x, y, 1]: all that a linear model's error depends on."""
        rows = np.column_stack([self.X, self.y, np.ones(len(self.y))])
        return rows.T @ rows / len(rows)


@dataclass(frozen=True)
class Suite:
    """Tables that are split into meta-training, meta-validation and meta-test sets."""

    name: str
    tables: tuple[Task, ...]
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


@dataclass(frozen=True, kw_only=True)
class SeededSuite(Suite):
    """A suite without tables, where a split is a fresh seed."""

    tables: tuple[Task, ...] = ()
    sides: Callable[[int, int | None], Sides]  # from a split's number and `--ways`
    contents: str  # for captions

    @property
    def label(self) -> str:
        return f"{self.name} ({self.contents})"
