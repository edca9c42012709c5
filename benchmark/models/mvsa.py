"""The paper's network: Eqs. 1 to 8 of Iwata, Kumagai and Ida (AISTATS 2025).

Shapes: T tasks, N support rows, V = M + 1 variables (the target last), width H, R heads.
Tables differ in V, so a step's cells are packed into one (S, H) matrix with no padding. Only
attention itself goes table by table.
"""

import math
from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn.functional import linear, pad

from benchmark.models.layers import feed_forward

Across = Literal["rows", "variables", "variables of a row"]
Shapes = list[torch.Size]  # each table's (T, N, V)


def pack(groups: list[Tensor]) -> Tensor:
    return torch.cat([group.flatten(0, 2) for group in groups])


def unpack(cells: Tensor, shapes: Shapes) -> list[Tensor]:
    parts = cells.split([shape.numel() for shape in shapes])
    return [part.unflatten(0, shape) for part, shape in zip(parts, shapes, strict=True)]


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

    def forward(self, z: Tensor, shapes: Shapes) -> Tensor:  # (S, H)
        match = (self.key.mT @ self.query).flatten(0, 1) / math.sqrt(z.shape[1])  # (R H, H)
        merge = (self.output @ self.value).transpose(0, 1).flatten(1)  # (H, R H)
        z = z.to(match.dtype)
        groups = zip(unpack(linear(z, match), shapes), unpack(z, shapes), strict=True)
        return linear(pack([self.attend(queries, keys) for queries, keys in groups]), merge)

    def attend(self, queries: Tensor, z: Tensor) -> Tensor:  # (T, N, V, R H), (T, N, V, H)
        if self.across == "rows":
            return mix(queries, z)
        if self.across == "variables":
            return mix(queries.transpose(1, 2), z.transpose(1, 2)).transpose(1, 2)
        return mix(queries.flatten(0, 1)[:, :, None], z.flatten(0, 1)[:, :, None]).view_as(queries)


def mix(queries: Tensor, z: Tensor) -> Tensor:
    """Attention among the A items of (T, A, B, H), each the concatenation of its B vectors."""
    tasks, items, length, width = z.shape
    queries = queries.unflatten(3, (-1, width)).transpose(2, 3).reshape(tasks, -1, length * width)
    keys = z.flatten(2)  # (T, A, B H)
    weights = (torch.bmm(queries, keys.mT) / math.sqrt(length)).softmax(-1)  # (T, A R, A)
    return torch.bmm(weights, keys).view(tasks, items, -1, length, width).transpose(2, 3).flatten(3)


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

    def forward(self, z: Tensor, shapes: Shapes) -> Tensor:  # (S, H)
        if self.residual:
            z = z + self.attention(self.input_norm(z), shapes)
            return z + self.position_wise(self.norm(z))
        o = self.attention(z, shapes)
        return self.projection(o) + self.position_wise(self.norm(o))  # Eq. 6


class SupportEncoder(nn.Module):
    """One vector for each cell of a support set: Eqs. 1 to 6."""

    def __init__(
        self, *, width: int, layers: int, heads: int, depth: int, mvsa: bool, residual: bool
    ) -> None:
        super().__init__()
        order: list[Across] = ["rows", "variables"] if mvsa else ["variables of a row"] * 2
        self.embed = feed_forward(2, width, width, depth)
        self.blocks = nn.ModuleList(
            Block(width, heads, depth, order[layer % 2], residual) for layer in range(layers)
        )

    def forward(self, supports: list[tuple[Tensor, Tensor]]) -> list[Tensor]:
        """Each table's (T, N, M) features and (T, N, C) targets -> its (T, N, M + C, H)."""
        groups = [  # (T, N, V, 2): each value, and whether it is a target
            torch.cat(
                [pad(x[..., None], (0, 1), value=0.0), pad(y[..., None], (0, 1), value=1.0)], 2
            )
            for x, y in supports
        ]
        shapes = [cells.shape[:3] for cells in groups]
        z = self.embed(pack(groups))  # (S, H)
        for block in self.blocks:
            z = block(z, shapes)
        return unpack(z, shapes)


def zero_output(width: int, depth: int) -> nn.Sequential:
    network = feed_forward(width, width, 1, depth)
    for parameter in network[-1].parameters():
        nn.init.zeros_(parameter)
    return network


class CoefficientHead(nn.Module):
    """One number for each feature (Eq. 7) and one for the bias (Eq. 8), starting at zero."""

    def __init__(self, width: int, depth: int, *, per_feature: bool = True) -> None:
        super().__init__()
        self.feature = zero_output(width, depth) if per_feature else None
        self.summarise = feed_forward(width, width, width, depth)
        self.bias = zero_output(width, depth)

    def forward(self, z: Tensor, features: int) -> Tensor:  # (T, N, V, H) -> (T, M + 1)
        z = z.mean(1)
        bias = self.bias(self.summarise(z).mean(1))  # (T, 1)
        if self.feature is None:
            return bias.expand(-1, features + 1).float()
        return torch.cat([self.feature(z[:, :features])[..., 0], bias], dim=1).float()


class PairHead(nn.Module):
    """For each target, one number for each feature (Eq. 13) and one for the bias (Eq. 14)."""

    def __init__(self, width: int, depth: int) -> None:
        super().__init__()
        self.feature_pair, self.bias_pair = (
            feed_forward(2 * width, width, width, depth) for _ in range(2)
        )
        self.summarise = feed_forward(width, width, width, depth)
        self.feature, self.bias = zero_output(width, depth), zero_output(width, depth)

    def forward(self, z: Tensor, features: int) -> Tensor:  # (T, N, M + C, H) -> (T, C, M + 1)
        sides = torch.broadcast_tensors(z[:, :, None, :features], z[:, :, features:, None])
        pairs = torch.cat(sides, -1)  # (T, N, C, M, 2 H)
        each = self.feature(self.feature_pair(pairs).mean(1))[..., 0]  # (T, C, M)
        bias = self.bias(self.summarise(self.bias_pair(pairs).mean(1)).mean(2))  # (T, C, 1)
        return torch.cat([each, bias], 2).float()
