"""Tasks that are not single-target tables. Whatever an example is, it is one flat row of X."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from benchmark.data.table import Array, digest_of
from benchmark.storage import hash_of

MOST_POINTS = 1000  # queries of a wave, which has no end of them


@dataclass(frozen=True)
class Draw:
    """E episodes with their answers. Targets are numbers, vectors or class labels."""

    support_x: Array  # (E, N, M)
    support_y: Array  # (E, N) or (E, N, C)
    query_x: Array  # (E, Q, M)
    query_y: Array  # (E, Q) or (E, Q, C)
    support_rows: Array | None = None  # (E, N), if the examples come from a pool
    query_rows: Array | None = None  # (E, Q)


@dataclass(frozen=True, eq=False, kw_only=True)
class Source:
    """Something to draw episodes from."""

    name: str
    target: str = ""
    family: str | None = None

    @property
    def digest(self) -> str:
        raise NotImplementedError

    @property
    def classes(self) -> int:
        """In each episode; 0 for regression."""
        return 0

    @property
    def outputs(self) -> int:
        """Numbers that a network must give for each example."""
        raise NotImplementedError

    @property
    def inputs(self) -> int:
        raise NotImplementedError

    def too_few(self, shots: int) -> str | None:
        """Why `shots` leave no queries, if they do not."""
        return None

    def draw(self, rng: np.random.Generator, shots: int, queries: int, count: int) -> Draw:
        """`count` episodes with up to `queries` queries. Supports do not depend on `queries`."""
        raise NotImplementedError

    def shifted(self) -> dict[str, Self]:
        """Other distributions to test on, by name."""
        return {}


@dataclass(frozen=True, eq=False, kw_only=True)
class Examples(Source):
    """Regression on a pool of examples."""

    X: Array  # (rows, M)
    y: Array  # (rows,) or (rows, C)
    unit: float = 1.0  # X is stored in small integers of this unit
    features: tuple[str, ...] = ()

    @cached_property
    def digest(self) -> str:
        return hash_of(digest_of(self.X, self.y), self.unit, self.classes)

    @property
    def outputs(self) -> int:
        return self.y[0].size

    @property
    def inputs(self) -> int:
        return self.X.shape[1]

    def too_few(self, shots: int) -> str | None:
        return f"it has {len(self.y)} rows" if shots >= len(self.y) else None

    def gather(self, support: Array, support_y: Array, query: Array, query_y: Array) -> Draw:
        x, query_x = (self.X[rows] * np.float32(self.unit) for rows in (support, query))
        return Draw(x, support_y, query_x, query_y, support, query)

    def draw(self, rng: np.random.Generator, shots: int, queries: int, count: int) -> Draw:
        support, query = np.hsplit(pick(rng, [len(self.y)] * count, shots, queries), [shots])
        return self.gather(support, self.y[support], query, self.y[query])


@dataclass(frozen=True, eq=False, kw_only=True)
class Classes(Examples):
    """N-way K-shot classification. `y` holds class numbers from 0.

    Shots count the rows of each class. Queries are balanced too, so chance is 1 / ways.
    """

    ways: int
    class_names: tuple[str, ...] = ()

    @property
    def classes(self) -> int:
        return self.ways

    @property
    def outputs(self) -> int:
        return self.ways

    @cached_property
    def members(self) -> list[Array]:
        return np.split(self.y.argsort(kind="stable"), np.bincount(self.y).cumsum()[:-1])

    @cached_property
    def rarest(self) -> int:
        return int(np.bincount(self.y).argmin())

    def too_few(self, shots: int) -> str | None:
        size = len(self.members[self.rarest])
        name = f" {self.class_names[self.rarest]!r}" if self.class_names else ""
        return f"its rarest class{name} has {size} rows" if shots >= size else None

    def draw(self, rng: np.random.Generator, shots: int, queries: int, count: int) -> Draw:
        each = max(1, min(queries // self.ways, len(self.members[self.rarest]) - shots))
        chosen = [
            self.members[index]
            for _ in range(count)
            for index in rng.choice(len(self.members), self.ways, False)
        ]
        ranks = pick(rng, [len(rows) for rows in chosen], shots, each)
        rows = np.stack([own[rank] for own, rank in zip(chosen, ranks, strict=True)])
        labels = np.tile(np.arange(self.ways), count)[:, None].repeat(shots + each, 1)
        support, support_y = (a[:, :shots].reshape(count, -1) for a in (rows, labels))
        order = rng.random((count, self.ways * each)).argsort(1)  # or position tells the label
        query, query_y = (
            np.take_along_axis(a[:, shots:].reshape(count, -1), order, 1) for a in (rows, labels)
        )
        return self.gather(support, support_y, query, query_y)


def pick(rng: np.random.Generator, sizes: list[int], shots: int, queries: int) -> Array:
    """For each pool size, `shots` row numbers and then up to `queries` others."""
    supports = [rng.choice(size, shots, False) for size in sizes]
    count = min(queries, min(sizes) - shots)
    ranks = [rng.choice(size - shots, count, False) for size in sizes]
    return np.hstack([supports, list(map(outside, supports, ranks))])


def outside(support: Array, ranks: Array) -> Array:
    """The row numbers of the given ranks among the rows that are not in `support`."""
    return ranks + np.searchsorted(np.sort(support) - np.arange(len(support)), ranks, "right")


@dataclass(frozen=True, eq=False, kw_only=True)
class Waves(Source):
    """y = A sin(x + phase), a fresh wave for each episode and output (Finn et al. 2017)."""

    dimensions: int = 1
    amplitudes: tuple[float, float] = (0.1, 5.0)
    largest_phase: float = np.pi
    reach: float = 5.0  # x lies within it of 0
    noise: float = 0.0  # on the support targets; queries are scored against the clean wave

    @property
    def digest(self) -> str:
        return hash_of(vars(self))

    @property
    def outputs(self) -> int:
        return self.dimensions

    @property
    def inputs(self) -> int:
        return 1

    def draw(self, rng: np.random.Generator, shots: int, queries: int, count: int) -> Draw:
        amplitude = rng.uniform(*self.amplitudes, (count, 1, self.dimensions))
        phase = rng.uniform(0, self.largest_phase, (count, 1, self.dimensions))
        x = rng.uniform(-self.reach, self.reach, (count, shots, 1))
        y = amplitude * np.sin(x + phase) + rng.normal(
            0, self.noise, (count, shots, self.dimensions)
        )
        query_x = rng.uniform(-self.reach, self.reach, (count, min(queries, MOST_POINTS), 1))
        query_y = amplitude * np.sin(query_x + phase)
        if self.dimensions == 1:
            y, query_y = y[..., 0], query_y[..., 0]
        return Draw(x, y, query_x, query_y)

    def shifted(self) -> dict[str, Self]:
        return {
            "wide": replace(self, reach=10.0),
            **{f"amplitude_{a}": replace(self, amplitudes=(a, a)) for a in (5, 7, 10, 12)},
            **{f"noise_{sigma}": replace(self, noise=sigma) for sigma in (1, 2)},
        }
