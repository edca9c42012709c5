"""The base of methods that adapt a whole network to the support set by gradient steps."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import torch
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor, nn

from benchmark.models.adaptation import Weights, adapt, apply
from benchmark.training.families.encoded import EncodesExamples
from benchmark.training.sampler import Batch


@dataclass(kw_only=True, eq=False)
class AdaptsByGradient(EncodesExamples):
    """They differ only in the loss that trains the starting weights."""

    inner_steps: PositiveInt = 5
    test_steps: PositiveInt | None = None  # `inner_steps` unless given
    inner_lr: PositiveFloat = 0.01
    inner_clip: PositiveFloat | None = 10.0
    record_steps: bool = True  # also score the queries before adaptation and after each step
    # On tables a step costs ten of the other methods', so it takes fewer tasks.
    steps: PositiveInt = 400
    tables_per_step: PositiveInt = 2
    tasks_per_step: PositiveInt = 16
    max_cells: PositiveInt | None = 512

    takes_all_queries: ClassVar[bool] = True
    search_space: ClassVar[Mapping[str, Any]] = {"lr": (1e-3, 2e-2), "inner_lr": (0.003, 0.05)}

    def build(self) -> "Adapting":
        return Adapting(self.predictor(), self)


class Adapting(nn.Module):
    def __init__(self, predictor: nn.Sequential, options: AdaptsByGradient) -> None:
        super().__init__()
        self.predictor, self.options = predictor, options

    def adapt(self, batch: Batch, steps: int, *, second_order: bool = False) -> Iterator[Weights]:
        x, y = batch.support_x, batch.support_y
        lr, clip = self.options.inner_lr, self.options.inner_clip
        return adapt(self.predictor, x, y, steps=steps, lr=lr, second_order=second_order, clip=clip)

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        """Meta-test: adapt, and predict the queries."""
        options, earlier = self.options, []
        steps = options.test_steps or options.inner_steps
        passes = batch.query_x.split(options.rows_per_pass(*batch.support_x.shape[1:]), 1)

        def predict(weights: Weights) -> Tensor:
            return torch.cat([apply(self.predictor, weights, some) for some in passes], 1)

        for step, weights in enumerate(self.adapt(batch, steps)):
            if step < steps and options.record_steps:
                earlier.append(predict(weights))
        values = {"values": predict(weights)}
        return values | {"steps": torch.stack(earlier, 1)} if earlier else values
