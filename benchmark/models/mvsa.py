"""The paper's network: Eqs. 1 to 8 of Iwata, Kumagai and Ida (AISTATS 2025).

Shapes: T tasks, N support rows, V = M + 1 variables (the target last), width H, R heads.
"""

import math
from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn.functional import linear, pad

from benchmark.models.layers import feed_forward

Across = Literal["rows", "variables", "variables of a row"]


class Attention(nn.Module):
    """Multi-head variable-feature self-attention (Eqs. 2 to 5), each head as wide as the model.

    Since q.k = z (Wq' Wk) z and Wo (a Wv z) = (Wo Wv) (a z), the keys and values are never
    formed: all heads attend to z itself. The result is the same, for half the arithmetic.
    """

    def __init__(self, width: int, heads: int, across: Across) -> None:
        super().__init__()
        self.across = across
        self.query, self.key, self.value, self.output = (
            nn.Parameter(torch.empty(heads, width, width).uniform_(-1, 1) / math.sqrt(fan_in))
            for fan_in in (width, width, width, heads * width)
        )

    def forward(self, z: Tensor) -> Tensor:  # (T, N, V, H)
        if self.across == "rows":
            return self.attend(z)
        if self.across == "variables":
            return self.attend(z.transpose(1, 2).contiguous()).transpose(1, 2)
        return self.attend(z.flatten(0, 1)[:, :, None]).view(z.shape)

    def attend(self, z: Tensor) -> Tensor:
        """Attention among the A items of (T, A, B, H), each the concatenation of its B vectors."""
        tasks, items, length, width = z.shape
        heads = len(self.query)
        match = (self.key.mT @ self.query).flatten(0, 1)  # (R H, H)
        merge = (self.output @ self.value).transpose(0, 1).flatten(1)  # (H, R H)
        queries = linear(z, match).view(tasks, items, length, heads, width)
        queries = queries.transpose(2, 3).reshape(tasks, items * heads, length * width)
        keys = z.flatten(2).to(queries.dtype)  # (T, A, B H)
        weights = (queries @ keys.mT / math.sqrt(length * width)).softmax(-1)  # (T, A R, A)
        mixed = (weights @ keys).view(tasks, items, heads, length, width)
        return linear(mixed.transpose(2, 3).flatten(3), merge)


class Block(nn.Module):
    """Attention, then a position-wise network.

    Eq. 6 as printed has no path around the attention, which at first averages its input away.
    `residual` gives the usual pre-norm Transformer block instead.
    """

    def __init__(self, width: int, heads: int, depth: int, across: Across, residual: bool) -> None:
        super().__init__()
        self.residual = residual
        self.attention = Attention(width, heads, across)
        self.norm = nn.LayerNorm(width)
        self.position_wise = feed_forward(width, width, width, depth)
        if residual:
            self.input_norm = nn.LayerNorm(width)
        else:
            self.projection = nn.Linear(width, width, bias=False)

    def forward(self, z: Tensor) -> Tensor:  # (T, N, V, H)
        if self.residual:
            z = z + self.attention(self.input_norm(z))
            return z + self.position_wise(self.norm(z))
        o = self.attention(z)
        return self.projection(o) + self.position_wise(self.norm(o))  # Eq. 6


class SupportEncoder(nn.Module):
    """One vector for each variable of a support set: Eqs. 1 to 6, averaged over the rows."""

    def __init__(
        self, *, width: int, layers: int, heads: int, depth: int, mvsa: bool, residual: bool
    ) -> None:
        super().__init__()
        order: list[Across] = ["rows", "variables"] if mvsa else ["variables of a row"] * 2
        self.embed = feed_forward(2, width, width, depth)
        self.blocks = nn.Sequential(
            *(Block(width, heads, depth, order[layer % 2], residual) for layer in range(layers))
        )

    def forward(self, x: Tensor, y: Tensor | None) -> Tensor:  # (T, N, M), (T, N)
        cells = pad(x[..., None], (0, 1), value=0.0)  # (T, N, M, 2)
        if y is not None:
            cells = torch.cat([cells, pad(y[..., None, None], (0, 1), value=1.0)], dim=2)
        return self.blocks(self.embed(cells)).mean(1)  # (T, V, H)


class CoefficientHead(nn.Module):
    """One number for each feature (Eq. 7) and one for the bias (Eq. 8), starting at zero."""

    def __init__(self, width: int, depth: int, *, per_feature: bool = True) -> None:
        super().__init__()
        self.feature = feed_forward(width, width, 1, depth) if per_feature else None
        self.summarise = feed_forward(width, width, width, depth)
        self.bias = feed_forward(width, width, 1, depth)
        for network in filter(None, (self.feature, self.bias)):
            for parameter in network[-1].parameters():
                nn.init.zeros_(parameter)

    def forward(self, z: Tensor, features: int) -> Tensor:  # (T, V, H) -> (T, M + 1)
        bias = self.bias(self.summarise(z).mean(1))  # (T, 1)
        if self.feature is None:
            return bias.expand(-1, features + 1).float()
        return torch.cat([self.feature(z[:, :features])[..., 0], bias], dim=1).float()
