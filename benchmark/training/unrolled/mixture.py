"""Batches whose tasks all come from different tables, real and made up.

A step then learns from 64 tables at the price of one. Tables of like width share a batch, so
little of it is padding.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from benchmark.data.episodes import scale_target
from benchmark.data.linear import apply_coefficients
from benchmark.data.table import Array, Table
from benchmark.models.profile import SHAPE_STATISTICS, Profile
from benchmark.training.sampler import Batch, Sampler, Tasks
from benchmark.training.unrolled.targets import target_weight

NEAR_COPY = 0.95  # a feature this correlated with a stand-in target restates it
WINDOW = 0.06  # the share of all tables, by width, that one batch draws from
PROFILE_ROWS = 2000
WIDE = 50  # a batch with more features keeps fewer tasks, to even out the steps' cost


class TaskSource:
    """A table, with all that tasks need of it. Its columns are the features, then the target."""

    def __init__(self, table: Table, *, augment: float) -> None:
        self.table, self.augment = table, augment
        self.values = np.column_stack([table.X, table.y]).astype(np.float32)
        self.width = table.X.shape[1]

    @cached_property
    def profile(self) -> tuple[Array, Array]:
        """Each column's centre, inverse scale and shape side by side, and the correlations."""
        rows = self.values[:: -(-len(self.values) // PROFILE_ROWS)]
        whole = Profile.of_table(torch.from_numpy(rows[None]))
        columns = torch.cat(
            [whole.centre[..., None], whole.inverse_scale[..., None], whole.shape], 2
        )
        return columns[0].numpy(), whole.correlation[0].numpy()

    @cached_property
    def target_odds(self) -> Array:
        """Cumulative weights of the columns as targets."""
        table = self.table
        columns = zip(table.features, table.X.T, table.numeric, strict=True)
        weights = [target_weight(name, x) if numeric else 0.0 for name, x, numeric in columns]
        return np.cumsum([*weights, 1.0])

    @cached_property
    def groups(self) -> Array:
        """The original column of each feature: one-hot features are kept or dropped together."""
        names = [name.partition("=")[0] for name in self.table.features]
        return np.unique(names, return_inverse=True)[1]

    def columns(self, rng: Generator) -> Array:
        """A task's features, then its target."""
        if rng.random() >= self.augment:
            return np.arange(self.width + 1)
        target = int(self.target_odds.searchsorted(rng.random() * self.target_odds[-1], "right"))
        kept: Array = np.abs(self.profile[1][target]) < NEAR_COPY
        kept[target] = False
        if rng.random() < 0.5:
            kept[:-1] &= np.take(rng.random(self.width), self.groups) < rng.uniform(0.4, 1)
        return np.append(np.flatnonzero(kept), target) if kept.any() else np.arange(self.width + 1)


class Mixture:
    """Real and made-up tables in order of width. The made-up ones give `synthetic` of the tasks."""

    def __init__(
        self, real: Sequence[TaskSource], made_up: Sequence[TaskSource], synthetic: float
    ) -> None:
        # Tables with more rows and more possible targets hold more to learn.
        worth = np.sqrt([min(s.target_odds[-1], 10) * min(len(s.values), 200) for s in real])
        weights = np.append(
            worth / worth.sum() * (1 - synthetic), [synthetic / len(made_up) for _ in made_up]
        )
        sources = [*real, *made_up]
        order = np.argsort([source.width for source in sources], kind="stable")
        self.sources = [sources[index] for index in order]
        self.odds = weights[order].cumsum() / weights.sum()

    def of_like_width(self, rng: Generator, count: int) -> list[TaskSource]:
        places = rng.random() + WINDOW * rng.uniform(-0.5, 0.5, count)
        places = 1 - np.abs(1 - np.abs(places))  # reflected at both ends, which keeps them uniform
        sources = [self.sources[i] for i in self.odds[:-1].searchsorted(places, "right")]
        widest = max(source.width for source in sources)
        return sources[: max(count // 4, count * WIDE // widest, 1)]


@dataclass(frozen=True, kw_only=True)
class ProfiledBatch(Batch):
    """Narrower tasks are padded with constant features, which the profile marks as absent."""

    profile: Profile


@dataclass(frozen=True, kw_only=True)
class MixedTasks(Tasks):
    table_moments: Tensor  # (T, M + 2, M + 2)
    table_rows: Tensor  # (T,)

    def error_of_coefficients(self, coef: Tensor) -> Tensor:
        """Over each table's rows outside the support set."""
        x, y = self.batch.support_x, self.batch.support_y
        fitted = ((apply_coefficients(coef, x) - y) * self.spread).square().sum(1)
        intercept = coef[:, -1:] * self.spread + self.centre
        residual = torch.cat(
            [coef[:, :-1] * self.spread, -torch.ones_like(intercept), intercept], 1
        )
        whole = (residual[:, None] @ self.table_moments @ residual[..., None])[:, 0, 0]
        return (whole * self.table_rows - fitted) / (self.table_rows - y.shape[1])


@dataclass(frozen=True, kw_only=True)
class MixedSampler(Sampler):
    mixture: Mixture
    #: Profile the support set, at times with some more rows, in place of the whole table.
    few_rows: bool = False

    def step(self, rng: Generator, tables: int, tasks: int) -> list[Tasks]:
        shots = seen = int(rng.choice(self.shots))
        if self.few_rows and rng.random() < 0.4:
            seen += int(np.exp(rng.uniform(0, 5.3)))
        sources: list[TaskSource] = []
        while not sources:
            drawn = self.mixture.of_like_width(rng, tasks)
            sources = [s for s in drawn if len(s.values) > max(shots, seen + self.queries - 1)]
            seen = seen if sources else shots
        return [self.mix(rng, sources, shots, seen)]

    def mix(self, rng: Generator, sources: list[TaskSource], shots: int, seen: int) -> MixedTasks:
        chosen = [source.columns(rng) for source in sources]
        count, width = len(sources), max(map(len, chosen))
        values = np.zeros((count, seen + self.queries, width), np.float32)
        moments = np.zeros((count, width + 1, width + 1), np.float32)
        facts = np.zeros((count, width, 2 + SHAPE_STATISTICS), np.float32)
        correlation = np.zeros((count, width, width), np.float32)
        for task, (source, columns) in enumerate(zip(sources, chosen, strict=True)):
            first, with_ones = width - len(columns), np.append(columns, -1)
            rows = rng.choice(len(source.values), values.shape[1], False)
            values[task, :, first:] = source.values[rows][:, columns]
            moments[task, first:, first:] = source.table.moments[with_ones][:, with_ones]
            facts[task, first:] = source.profile[0][columns]
            correlation[task, first:, first:] = source.profile[1][columns][:, columns]

        tensor = self.tensor
        x, y = tensor(values[..., :-1]), values[..., -1]
        if self.few_rows:
            profile = Profile.of_sample(x[:, :seen])
        elif self.unlabelled:
            known = tensor(facts[:, :-1])
            profile = Profile(
                known[..., 0], known[..., 1], tensor(correlation[:, :-1, :-1]), known[..., 2:]
            )
        else:
            profile = Profile.blind(x[:, :shots])
        support_y, centre, spread = map(tensor, scale_target(y[:, :shots], self.target_scale))
        return MixedTasks(
            batch=ProfiledBatch(x[:, :shots], support_y, x[:, seen:], profile=profile),
            query_y=tensor(y[:, seen:]),
            centre=centre,
            spread=spread,
            moments=None,
            rows=0,
            table_moments=tensor(moments),
            table_rows=tensor(np.array([len(source.values) for source in sources], float)),
        )
