"""The network of Ours, generating the coefficients themselves (Ha, Dai and Le 2016)."""

from dataclasses import dataclass

from torch import Tensor, nn

from benchmark import Batch, LinearMethod
from benchmark.models.mvsa import CoefficientHead
from benchmark.training.families.generating import EncodesSupport, Fit, Generator, feature_counts


@dataclass(kw_only=True, eq=False)
class Hyper(EncodesSupport, LinearMethod):
    def build(self) -> nn.Module:
        return CoefficientNetwork(self)


class CoefficientNetwork(Generator):
    def __init__(self, options: Hyper) -> None:
        super().__init__(options)
        self.head = CoefficientHead(options.width, options.depth)

    def decode(self, batches: list[Batch], codes: list[Tensor]) -> list[Fit]:
        coefs = self.head(codes, feature_counts(batches))  # each (T, M + 1)
        # Attention and pooling average, so the network cannot count the features. Without this,
        # the error of a sum over 190 of them swamps training.
        for coef in coefs:
            coef[:, :-1] /= coef.shape[1] - 1
        return [{"coef": coef} for coef in coefs]
