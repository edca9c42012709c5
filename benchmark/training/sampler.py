"""Training batches: tasks grouped by table, so that nothing is padded."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from benchmark.data.episodes import TargetScale, draw_unlabelled, scale_target
from benchmark.data.linear import apply_coefficients, error_outside_support
from benchmark.data.sources import Classes, Source
from benchmark.data.table import Array, Table
from benchmark.models.layers import task_losses


@dataclass(frozen=True)
class Batch:
    """What a network sees of T tasks from one table."""

    support_x: Tensor  # (T, N, M)
    support_y: Tensor  # (T, N), or (T, N, C) for a method with `several_targets`
    query_x: Tensor  # (T, Q, M), or (1, Q, M) when the tasks share their queries
    unlabelled_x: Tensor | None = None  # (U, M)
    classes: int = 0  # in classification, `support_y` holds labels from 0 up to this


@dataclass(frozen=True)
class Tasks:
    """A batch, and what is needed to score answers to it in the table's units."""

    batch: Batch
    query_y: Tensor  # (T, Q) or (1, Q)
    centre: Tensor  # (T, 1); with `spread`, it undoes the scaling of the target
    spread: Tensor  # (T, 1)
    moments: Tensor | None  # (M + 2, M + 2), when the whole table is the query set
    rows: int
    share: float = 1.0  # of the step's loss
    query_classes: Tensor | None = None  # (T, Q), the classes' numbers in their whole pool

    def error(self, output: dict[str, Tensor]) -> Tensor:
        """The mean over the tasks, of a network's predictions or else of its coefficients."""
        if "values" in output:
            return self.error_of_predictions(output["values"]).mean()
        return self.error_of_coefficients(output["coef"]).mean()

    def error_of_predictions(self, values: Tensor) -> Tensor:
        if not self.batch.classes:
            values = values * self.spread + self.centre
        return task_losses(values, self.query_y)

    def error_of_coefficients(self, coef: Tensor) -> Tensor:
        batch = self.batch
        if self.moments is None:
            return self.error_of_predictions(apply_coefficients(coef, batch.query_x))
        coef = coef * self.spread + torch.nn.functional.pad(self.centre, (coef.shape[1] - 1, 0))
        support_y = batch.support_y * self.spread + self.centre
        return error_outside_support(coef, self.moments, self.rows, batch.support_x, support_y)


def to_tensor(array: Array, device: torch.device) -> Tensor:
    """Class labels stay integers; all else becomes float32."""
    dtype = np.int64 if array.dtype.kind == "i" else np.float32
    return torch.from_numpy(np.array(array, dtype, order="C")).to(device)


@dataclass(frozen=True, kw_only=True)
class Sampler:
    """Draws tasks from tables. See `MetaLearner` for the options."""

    tables: Sequence[Table]
    shots: Sequence[int]
    target_scale: TargetScale
    queries: int  # 0: the whole table, through its moments
    share_queries: bool
    unlabelled: bool
    augment: float
    max_cells: int | None
    device: torch.device

    def tensor(self, array: Array) -> Tensor:
        return to_tensor(array, self.device)

    def step(self, rng: np.random.Generator, tables: int, tasks: int) -> list[Tasks]:
        """One training step's `tasks`, from `tables` draws of a table and a shot count."""
        tables = min(tables, tasks)
        drawn = Counter(rng.integers(len(self.tables) * len(self.shots), size=tables).tolist())
        groups = []
        for index, times in drawn.items():
            table, shots = (
                self.tables[index // len(self.shots)],
                self.shots[index % len(self.shots)],
            )
            columns = self.columns(rng, table)
            count = times * (tasks // tables)
            if self.max_cells:
                count = min(count, max(1, times * self.max_cells // (shots * len(columns))))
            groups.append(self.draw(rng, table, columns, shots, count, times / tables))
        return groups

    def sweep(self, rng: np.random.Generator, tasks: int) -> list[Tasks]:
        """`tasks` tasks for every table and shot count, to validate on."""
        share = 1 / (len(self.tables) * len(self.shots))
        return [
            self.draw(rng, table, self.columns(rng, table), shots, tasks, share)
            for table in self.tables
            for shots in self.shots
        ]

    def columns(self, rng: np.random.Generator, table: Table) -> Array:
        """Indices into [features, target]: a task's features, then its target."""
        width = table.X.shape[1]
        columns = np.arange(width + 1)
        if rng.random() >= self.augment:
            return columns
        varies = np.diag(table.moments)[:width] > 0
        target = rng.choice(np.append(np.flatnonzero(table.numeric & varies), width))
        kept = rng.integers((width + 1) // 2, width + 1)
        return np.append(rng.choice(np.delete(columns, target), kept, False), target)

    def draw(
        self,
        rng: np.random.Generator,
        table: Table,
        columns: Array,
        shots: int,
        count: int,
        share: float,
    ) -> Tasks:
        def values(rows: Array) -> Array:
            return np.concatenate([table.X[rows], table.y[rows, None]], axis=-1)[..., columns]

        tensor, rows = self.tensor, len(table.y)
        support, query = map(values, self.draw_rows(rng, rows, shots, count))
        support_y, centre, spread = scale_target(support[..., -1], self.target_scale)
        unlabelled = tensor(values(draw_unlabelled(rng, rows))[:, :-1]) if self.unlabelled else None
        with_ones = np.append(columns, -1)
        return Tasks(
            Batch(
                tensor(support[..., :-1]), tensor(support_y), tensor(query[..., :-1]), unlabelled
            ),
            query_y=tensor(query[..., -1]),
            centre=tensor(centre),
            spread=tensor(spread),
            moments=None if self.queries else tensor(table.moments[with_ones][:, with_ones]),
            rows=rows,
            share=share,
        )

    def draw_rows(
        self, rng: np.random.Generator, rows: int, shots: int, count: int
    ) -> tuple[Array, Array]:
        """Support rows (T, N), and query rows (T, Q) or (1, Q) that are not among them."""
        queries = min(self.queries, rows - shots)
        shared = queries if self.share_queries else 0
        own = shots + queries - shared
        pool = rng.choice(rows, min(rows, shared + count * own), False)
        picks = pool[shared:][rng.random((count, len(pool) - shared)).argsort(1)[:, :own]]
        return picks[:, :shots], pool[None, :shared] if self.share_queries else picks[:, shots:]


@dataclass(frozen=True, kw_only=True)
class SourceSampler(Sampler):
    """Draws tasks from functions, images, graphs and other sources, as they come."""

    several_targets: bool  # False: each task keeps one of its targets

    def columns(self, rng: np.random.Generator, table: Any) -> Array:
        return np.arange(table.inputs)

    def draw(
        self,
        rng: np.random.Generator,
        table: Any,
        columns: Array,
        shots: int,
        count: int,
        share: float,
    ) -> Tasks:
        source: Source = table
        draw, tensor = source.draw(rng, shots, self.queries, count), self.tensor
        y, query_y = draw.support_y, draw.query_y
        if y.ndim == 3 and not self.several_targets:
            kept = rng.integers(y.shape[2], size=(count, 1, 1))
            y, query_y = (np.take_along_axis(a, kept, 2)[..., 0] for a in (y, query_y))
        y, centre, spread = scale_target(y, self.target_scale)
        return Tasks(
            Batch(tensor(draw.support_x), tensor(y), tensor(draw.query_x), classes=source.classes),
            query_y=tensor(query_y),
            centre=tensor(centre),
            spread=tensor(spread),
            moments=None,
            rows=0,
            share=share,
            query_classes=tensor(source.y[draw.query_rows])
            if isinstance(source, Classes)
            else None,
        )
