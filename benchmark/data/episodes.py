"""Episodes: a support set and a disjoint query set, drawn from one table."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from benchmark.data.sources import outside
from benchmark.data.table import Array, Table
from benchmark.storage import seed_of

TargetScale = Literal["table", "support"]
UNLABELLED_ROWS = 512


@dataclass(frozen=True)
class Episodes:
    """What a method sees of E episodes of one table. The queries' targets are not in it."""

    support_x: Array  # (E, N, M)
    support_y: Array  # (E, N), or (E, N, C) for a method with `several_targets`
    query_x: Array  # (E, Q, M)
    unlabelled_x: Array | None = None  # (U, M), only for a method with `reads_unlabelled`
    classes: int = 0  # in classification, `support_y` holds labels from 0 up to this


@dataclass(frozen=True)
class EpisodeRows:
    """Row numbers of one table's episodes. Each depends only on `place` and its index."""

    table: Table
    shots: int
    place: tuple[int, int]  # (seed, split)

    def generator(self, *purpose: str | int) -> np.random.Generator:
        return np.random.default_rng(seed_of(self.place, self.table.name, self.shots, purpose))

    def support(self, episode: int) -> Array:
        return self.generator("support", episode).choice(len(self.table.y), self.shots, False)

    def queries(self, episode: int, support: Array, count: int) -> Array:
        """`count` of the rows outside `support`."""
        others = len(self.table.y) - self.shots
        ranks = (
            np.arange(others)
            if count == others
            else self.generator("queries", episode).choice(others, count, False)
        )
        return outside(support, ranks)

    def unlabelled(self) -> Array:
        return draw_unlabelled(self.generator("unlabelled"), len(self.table.y))


def draw_unlabelled(rng: np.random.Generator, rows: int) -> Array:
    return rng.choice(rows, min(rows, UNLABELLED_ROWS), False)


def scale_target(support_y: Array, scale: TargetScale) -> tuple[Array, Array, Array]:
    """The targets (E, N) as a method gets them, and the (E, 1) centre and spread that undo it.

    A constant support set has spread 0, so its prediction is that constant.
    """
    if scale == "table":
        return support_y, np.zeros_like(support_y[:, :1]), np.ones_like(support_y[:, :1])
    varies = np.ptp(support_y, axis=1, keepdims=True) > 0
    centre = support_y.mean(axis=1, keepdims=True)
    spread = support_y.std(axis=1, keepdims=True) * varies
    return (support_y - centre) * varies / np.where(varies, spread, 1), centre, spread
