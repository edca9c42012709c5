"""Model-agnostic meta-learning: train through the gradient steps (Finn, Abbeel, Levine 2017)."""

from dataclasses import dataclass
from typing import Any

from torch import Tensor

from benchmark.models.adaptation import apply
from benchmark.training.families.adapting import AdaptsByGradient
from benchmark.training.sampler import Tasks


@dataclass(kw_only=True, eq=False)
class MAML(AdaptsByGradient):
    second_order: bool = True

    def loss(self, network: Any, tasks: Tasks) -> Tensor:
        with self.autocast():
            *_, weights = network.adapt(
                tasks.batch, self.inner_steps, second_order=self.second_order
            )
            values = apply(network.predictor, weights, tasks.batch.query_x)
            return tasks.error_of_predictions(values).mean()
