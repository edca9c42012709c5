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
        # From a sharp kernel, features of one input settle for interpolating between neighbours.
        noise, sharpness = (0.003, 0.01) if options.setting.kind == "function" else (0.3, 1.0)
        super().__init__(options, noise=noise)
        self.sharpness = Positive(sharpness)

    def kernel(self, a: Tensor, b: Tensor) -> Tensor:
        distances = a.square().sum(2)[:, :, None] + b.square().sum(2)[:, None] - 2 * a @ b.mT
        return torch.exp(-self.sharpness() * distances.clamp(min=0))
