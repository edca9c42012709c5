"""A Gaussian process with an RBF kernel on meta-learned features (Iwata and Tanaka 2022)."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from benchmark.training.kernels import AdaptsInClosedForm, KernelHead


@dataclass(kw_only=True, eq=False)
class MGP(AdaptsInClosedForm):
    def build(self) -> nn.Module:
        return RadialKernel(self)


class RadialKernel(KernelHead):
    def __init__(self, options: MGP) -> None:
        super().__init__(options, log_noise=-1.0)
        self.log_sharpness = nn.Parameter(torch.tensor(-1.0))

    def kernel(self, a: Tensor, b: Tensor) -> Tensor:
        distances = a.square().sum(2)[:, :, None] + b.square().sum(2)[:, None] - 2 * a @ b.mT
        return torch.exp(-self.log_sharpness.exp() * distances.clamp(min=0))
