"""Ridge regression on meta-learned features (Bertinetto et al. 2019)."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from benchmark import Batch
from benchmark.models.ridge import kernel_predict
from benchmark.training.encoded import EncodesExamples


@dataclass(kw_only=True, eq=False)
class R2D2(EncodesExamples):
    pooled: bool = False

    def build(self) -> nn.Module:
        return RidgeHead(self.encoder(pooled=self.pooled))


class RidgeHead(nn.Module):
    def __init__(self, encoder: nn.Module) -> None:
        super().__init__()
        self.encoder = encoder
        self.log_penalty = nn.Parameter(torch.zeros(()))
        self.log_bias_variance = nn.Parameter(torch.tensor(-2.0))

    def kernel(self, a: Tensor, b: Tensor) -> Tensor:  # (T, A, D), (T, B, D) -> (T, A, B)
        return a @ b.mT + self.log_bias_variance.exp()

    def forward(self, batch: Batch) -> Tensor:
        support, query = self.encoder(batch.support_x), self.encoder(batch.query_x)
        return kernel_predict(self.kernel, support, batch.support_y, query, self.log_penalty.exp())
