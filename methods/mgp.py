"""A Gaussian process with an RBF kernel on meta-learned features (Iwata and Tanaka 2022)."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from benchmark import Batch
from benchmark.models.ridge import kernel_predict
from benchmark.training.encoded import EncodesExamples


@dataclass(kw_only=True, eq=False)
class MGP(EncodesExamples):
    pooled: bool = False

    def build(self) -> nn.Module:
        return DeepKernel(self.encoder(pooled=self.pooled))


class DeepKernel(nn.Module):
    def __init__(self, encoder: nn.Module) -> None:
        super().__init__()
        self.encoder = encoder
        self.log_noise = nn.Parameter(torch.tensor(-1.0))
        self.log_sharpness = nn.Parameter(torch.tensor(-1.0))

    def kernel(self, a: Tensor, b: Tensor) -> Tensor:  # (T, A, D), (T, B, D) -> (T, A, B)
        distances = a.square().sum(2)[:, :, None] + b.square().sum(2)[:, None] - 2 * a @ b.mT
        return torch.exp(-self.log_sharpness.exp() * distances.clamp(min=0))

    def forward(self, batch: Batch) -> Tensor:
        support, query = self.encoder(batch.support_x), self.encoder(batch.query_x)
        return kernel_predict(self.kernel, support, batch.support_y, query, self.log_noise.exp())
