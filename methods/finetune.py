"""Ordinary pretraining on all tasks at once, then gradient steps on the support set."""

from dataclasses import dataclass
from typing import Any

from torch import Tensor, nn

from benchmark.models.layers import task_losses
from benchmark.plugins.method import KINDS
from benchmark.training.families.adapting import Adapting, AdaptsByGradient
from benchmark.training.sampler import Tasks


@dataclass(kw_only=True, eq=False)
class FineTune(AdaptsByGradient):
    """The reference for MAML and Reptile: the same network and test, with no meta-objective.

    An episode's labels are arbitrary, so a classifier pretrains on all training classes through
    a head of its own, and each episode's head starts at zero.
    """

    def build(self) -> Adapting:
        network = super().build()
        if KINDS[self.setting.kind]:
            head: Any = network.predictor[1]
            nn.init.zeros_(head[-1].weight)
            nn.init.zeros_(head[-1].bias)
            network.all_classes = nn.Linear(head[0].in_features, self.setting.training_classes)
        return network

    def loss(self, network: Any, tasks: Tasks) -> Tensor:
        with self.autocast():
            if tasks.query_classes is None:
                return tasks.error_of_predictions(network.predictor(tasks.batch.query_x)).mean()
            logits = network.all_classes(network.predictor[0](tasks.batch.query_x))
            return task_losses(logits, tasks.query_classes).mean()
