"""A Transformer over the features of one row (appendix B.2 of Iwata et al. 2025)."""

import math

from torch import Tensor, nn

from benchmark.errors import BenchError
from benchmark.models.layers import feed_forward

MOST_WEIGHTS = 500_000_000  # of attention, in one layer; each layer keeps several copies


class TransformerLayer(nn.Module):
    """Pre-norm, and written out: torch's fused attention has no second derivative for MAML."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.qkv = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.output = nn.Linear(width, width)
        self.position_wise = nn.Sequential(
            nn.LayerNorm(width), feed_forward(width, width, width, 2)
        )

    def forward(self, z: Tensor) -> Tensor:  # (..., M, H)
        q, k, v = self.qkv(z).unflatten(-1, (3 * self.heads, -1)).transpose(-2, -3).chunk(3, -3)
        if q.shape[:-1].numel() * q.shape[-2] > MOST_WEIGHTS:
            raise BenchError(
                f"Attention among {z.shape[-2]:,} features in {z.shape[:-2].numel():,} rows needs "
                f"over {MOST_WEIGHTS:,} weights. Use fewer shots or features, or another method."
            )
        weights = (q / math.sqrt(q.shape[-1]) @ k.mT).softmax(-1)  # (..., R, M, M)
        z = z + self.output((weights @ v).transpose(-2, -3).flatten(-2))
        return z + self.position_wise(z)


class RowEncoder(nn.Module):
    """(..., M) -> (..., H) if `pooled`, the mean of the features' vectors; else (..., M H).

    Pooling forgets which feature held which value. Kernel methods need no fixed width, so they
    can keep every vector.
    """

    def __init__(self, *, width: int, layers: int, heads: int, depth: int, pooled: bool) -> None:
        super().__init__()
        self.pooled = pooled
        self.embed = feed_forward(1, width, width, depth)
        self.layers = nn.Sequential(*(TransformerLayer(width, heads) for _ in range(layers)))

    def forward(self, x: Tensor) -> Tensor:
        z = self.layers(self.embed(x[..., None]))  # (..., M, H)
        return z.mean(-2) if self.pooled else z.flatten(-2) / math.sqrt(x.shape[-1])
