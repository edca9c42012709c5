"""Ridge regression on meta-learned features (Bertinetto et al. 2019)."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from benchmark.training.kernels import AdaptsInClosedForm, KernelHead


@dataclass(kw_only=True, eq=False)
class R2D2(AdaptsInClosedForm):
    def build(self) -> nn.Module:
        return LinearKernel(self)


class LinearKernel(KernelHead):
    def __init__(self, options: R2D2) -> None:
        super().__init__(options, log_noise=0.0 if options.setting.kind == "table" else -2.0)
        self.log_bias_variance = nn.Parameter(torch.tensor(-2.0))

    def kernel(self, a: Tensor, b: Tensor) -> Tensor:
        return a @ b.mT + self.log_bias_variance.exp()
