"""A Gaussian process with an RBF kernel on meta-learned features (Iwata and Tanaka 2022)."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from benchmark.training.families.kernels import AdaptsInClosedForm, KernelHead, Positive


@dataclass(kw_only=True, eq=False)
class MGP(AdaptsInClosedForm):
    def build(self) -> nn.Module:
        return RadialKernel(self)


class RadialKernel(KernelHead):
    def __init__(self, options: MGP) -> None:
        super().__init__(options, noise=0.3)
        self.sharpness = Positive(1.0)

    def kernel(self, a: Tensor, b: Tensor) -> Tensor:
        distances = a.square().sum(2)[:, :, None] + b.square().sum(2)[:, None] - 2 * a @ b.mT
        return torch.exp(-self.sharpness() * distances.clamp(min=0))
