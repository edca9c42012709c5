"""Model-agnostic meta-learning, second order (Finn, Abbeel and Levine 2017)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from pydantic import PositiveFloat, PositiveInt
from torch import Tensor, nn

from benchmark import Batch
from benchmark.models.adaptation import adapt, apply
from benchmark.models.layers import feed_forward
from benchmark.training.encoded import EncodesExamples


@dataclass(kw_only=True, eq=False)
class MAML(EncodesExamples):
    inner_steps: PositiveInt = 5
    inner_lr: PositiveFloat = 0.01
    second_order: bool = True
    # A step costs about ten of the other methods', so it takes fewer tasks and is given more time.
    steps: PositiveInt = 400
    tables_per_step: PositiveInt = 2
    tasks_per_step: PositiveInt = 16
    max_cells: PositiveInt | None = 512

    search_space: ClassVar[Mapping[str, Any]] = {"lr": (1e-3, 2e-2), "inner_lr": (0.005, 0.1)}

    def build(self) -> nn.Module:
        head = feed_forward(self.width, self.width, 1, self.depth)
        return Adapting(nn.Sequential(self.encoder(pooled=True), head, nn.Flatten(-2)), self)


def squared_error(outputs: Tensor, targets: Tensor) -> Tensor:
    return (outputs - targets).square().flatten(1).mean(1)


class Adapting(nn.Module):
    def __init__(self, network: nn.Module, options: MAML) -> None:
        super().__init__()
        self.network, self.options = network, options

    def forward(self, batch: Batch) -> Tensor:
        *_, weights = adapt(
            self.network,
            batch.support_x,
            batch.support_y,
            squared_error,
            steps=self.options.inner_steps,
            lr=self.options.inner_lr,
            second_order=self.options.second_order,
        )
        return apply(self.network, weights, batch.query_x)
