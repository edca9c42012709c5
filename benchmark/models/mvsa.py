"""The paper's network: Eqs. 1 to 8 of Iwata, Kumagai and Ida (AISTATS 2025).

Shapes: T tasks, N support rows, V = M + 1 variables (the target last), width H, R heads.
A step's cells are packed into one (S, H) matrix. Only attention itself goes table by table.
"""

import math
from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn.functional import linear, pad, scaled_dot_product_attention

from benchmark.models.layers import feed_forward
from benchmark.models.packing import Layout, Shape, pack, split, together, unpack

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

    def forward(self, z: Tensor, layout: Layout) -> Tensor:  # (S, H)
        if self.across == "rows":
            return self.attend(z, layout.shapes)
        if self.across == "variables":
            shapes = [(tasks, variables, rows) for tasks, rows, variables in layout.shapes]
            return layout.transpose_back(self.attend(layout.transpose(z), shapes))
        return self.attend(z, [(tasks * rows, each, 1) for tasks, rows, each in layout.shapes])

    def attend(self, z: Tensor, shapes: list[Shape]) -> Tensor:
        match = (self.key.mT @ self.query).flatten(0, 1) / math.sqrt(z.shape[1])  # (R H, H)
        merge = (self.output @ self.value).transpose(0, 1).flatten(1)  # (H, R H)
        z = z.to(match.dtype)
        tables = map(mix, split(linear(z, match), shapes), split(z, shapes), shapes)
        return linear(torch.cat(list(tables)), merge)


def mix(queries: Tensor, z: Tensor, shape: Shape) -> Tensor:  # (T A B, R H), (T A B, H)
    """Attention among a task's A items, each the concatenation of its B vectors."""
    tasks, items, length = shape
    keys = z.view(tasks, 1, items, -1)  # (T, 1, A, B H)

    def swap(heads: Tensor, first: int, second: int) -> Tensor:
        if queries.shape == z.shape:  # one head
            return heads
        return heads.reshape(tasks, items, first, second, z.shape[1]).transpose(2, 3)

    by_head = swap(queries, length, -1).reshape(tasks, 1, -1, keys.shape[3])  # (T, 1, A R, B H)
    mixed = scaled_dot_product_attention(by_head, keys, keys, scale=length**-0.5)
    return swap(mixed, -1, length).reshape(queries.shape)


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

    def forward(self, z: Tensor, layout: Layout) -> Tensor:  # (S, H)
        if self.residual:
            z = z + self.attention(self.input_norm(z), layout)
            return z + self.position_wise(self.norm(z))
        o = self.attention(z, layout)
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
        z = self.embed(pack(groups))  # (S, H)
        layout = Layout([(len(g), g.shape[1], g.shape[2]) for g in groups], z.device)
        for block in self.blocks:
            z = block(z, layout)
        return unpack(z, layout.shapes)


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

    def forward(self, codes: list[Tensor], features: list[int]) -> list[Tensor]:
        """Each table's (T, N, V, H) -> its (T, M + 1)."""
        variables = [z.mean(1) for z in codes]  # (T, V, H)
        biases = together(self.bias, [z.mean(1) for z in together(self.summarise, variables)])
        if self.feature is None:
            return [
                bias.expand(-1, m + 1).float() for bias, m in zip(biases, features, strict=True)
            ]
        parts = zip(together(self.feature, variables), features, biases, strict=True)
        return [torch.cat([each[:, :m, 0], bias], 1).float() for each, m, bias in parts]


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
