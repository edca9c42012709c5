"""Ridge regression on meta-learned features (Bertinetto et al. 2019)."""

from dataclasses import dataclass

from torch import Tensor, nn

from benchmark.training.families.kernels import AdaptsInClosedForm, KernelHead, Positive


@dataclass(kw_only=True, eq=False)
class R2D2(AdaptsInClosedForm):
    def build(self) -> nn.Module:
        return LinearKernel(self)


class LinearKernel(KernelHead):
    def __init__(self, options: R2D2) -> None:
        super().__init__(options, noise=1.0 if options.setting.kind == "table" else 0.1)
        self.bias_variance = Positive(0.1)

    def kernel(self, a: Tensor, b: Tensor) -> Tensor:
        return a @ b.mT + self.bias_variance()
