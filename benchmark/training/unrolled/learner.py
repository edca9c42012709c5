"""How an Unrolled network trains. The `unrolled` method and `bench pretrain` both use this."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn

from benchmark.data.table import Table, Task
from benchmark.models.profile import Profile
from benchmark.models.unrolled import UnrolledNetwork
from benchmark.plugins.method import LinearMethod
from benchmark.training.learner import MetaLearner, Share
from benchmark.training.sampler import Batch, Sampler
from benchmark.training.unrolled.mixture import MixedSampler, Mixture, ProfiledBatch, TaskSource
from benchmark.training.unrolled.priors import ROWS, synthetic_table

TABLES_PER_STEP, MOST_TABLES = 2, 12_000  # made-up tables, for a budget


@dataclass(kw_only=True, eq=False)
class UnrolledLearner(MetaLearner, LinearMethod):
    width: Annotated[int, Field(ge=4)] = 48
    rounds: PositiveInt = 2
    reads_unlabelled: bool = True
    prior_mean: bool = True
    synthetic: Share = 0.85  # of the training tasks

    steps: PositiveInt = 1200
    lr: PositiveFloat = 4e-3
    weight_decay: NonNegativeFloat = 0.1
    tasks_per_step: PositiveInt = 64
    augment: Share = 0.8
    check_every: PositiveInt = 400  # a few tables' error is too noisy to choose among many checks

    kinds: ClassVar[tuple[str, ...]] = ("table",)

    def build(self) -> UnrolledNetwork:
        return UnrolledNetwork(
            width=self.width,
            rounds=self.rounds,
            centred=self.setting.target_scale == "table",
            prior_mean=self.prior_mean,
        )

    def mixture(self, tables: Sequence[Table]) -> Mixture:
        rng = np.random.default_rng([self.setting.seed, 2])
        synthetic = self.synthetic if max(self.setting.shots) < ROWS else 0.0
        count = min(TABLES_PER_STEP * self.steps, MOST_TABLES) if synthetic else 0
        return Mixture(
            [TaskSource(table, augment=self.augment) for table in tables],
            [TaskSource(synthetic_table(rng), augment=0.0) for _ in range(count)],
            synthetic,
        )

    def sampler(self, tables: Sequence[Task], *, training: bool) -> Sampler:
        plain = super().sampler(tables, training=training)
        if not training:
            return plain
        real = [table for table in tables if isinstance(table, Table)]
        options: dict[str, Any] = vars(plain) | {"queries": 0}
        return MixedSampler(**options, mixture=self.mixture(real))

    def forward(self, network: nn.Module, batch: Batch) -> dict[str, Tensor]:
        fit = network(batch.support_x, batch.support_y, profile_of(batch))
        return {"coef": fit.coef, "penalties": fit.penalties}


def profile_of(batch: Batch) -> Profile:
    if isinstance(batch, ProfiledBatch):
        return batch.profile
    if batch.unlabelled_x is None:
        return Profile.blind(batch.support_x)
    return Profile.of_table(batch.unlabelled_x[None])
