"""Move the starting weights towards each task's adapted ones (Nichol, Achiam, Schulman 2018)."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from benchmark.training.families.adapting import AdaptsByGradient
from benchmark.training.sampler import Tasks


@dataclass(kw_only=True, eq=False)
class Reptile(AdaptsByGradient):
    def loss(self, network: Any, tasks: Tasks) -> Tensor:
        """Its gradient is the starting weights less the adapted ones: Reptile's update."""
        with torch.no_grad(), self.autocast():
            *_, adapted = network.adapt(tasks.batch, self.inner_steps)
        starts = network.predictor.named_parameters()
        gaps = [(start - adapted[name].mean(0)).square().sum() for name, start in starts]
        return torch.stack(gaps).sum() / 2
