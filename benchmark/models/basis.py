"""Basis functions of the features (appendix A.3 of Iwata et al. 2025). The features come first."""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import torch
from torch import Tensor, nn

MOST_CROSSED = 8  # features; beyond this their products would outnumber them many times over
SCALE = 0.25  # of the added terms, so that they start more strongly regularised than the features


class Polynomial(nn.Module):
    """Adds each feature's square and, for a few features, each product of two."""

    @staticmethod
    def pairs(features: int) -> list[tuple[int, int]]:
        if features > MOST_CROSSED:
            return [(index, index) for index in range(features)]
        return list(combinations_with_replacement(range(features), 2))

    def forward(self, x: Tensor) -> Tensor:  # (..., M) -> (..., terms)
        first, second = map(list, zip(*self.pairs(x.shape[-1]), strict=True))
        return torch.cat([x, SCALE * x[..., first] * x[..., second]], -1)

    def names(self, features: Sequence[str]) -> list[str]:
        products = (
            f"{features[i]}^2" if i == j else f"{features[i]} * {features[j]}"
            for i, j in self.pairs(len(features))
        )
        return [*features, *(f"{SCALE} * {product}" for product in products)]


class Sigmoids(nn.Module):
    """Adds height * tanh(slope * (x - centre)) of each feature, all three meta-learned."""

    def __init__(self, count: int) -> None:
        super().__init__()
        self.centre = nn.Parameter(torch.linspace(-1.5, 1.5, count + 2)[1:-1])
        self.slope = nn.Parameter(torch.ones(count))
        self.height = nn.Parameter(torch.full((count,), 2 * SCALE))

    def forward(self, x: Tensor) -> Tensor:  # (..., M) -> (..., terms)
        terms = self.height * (self.slope * (x[..., None] - self.centre)).tanh()  # (..., M, K)
        return torch.cat([x, terms.flatten(-2)], -1)

    def names(self, features: Sequence[str]) -> list[str]:
        shapes = torch.stack([self.height, self.slope, -self.centre], 1).tolist()
        terms = (
            f"{h:.4g} * tanh({s:.4g} * ({x} {c:+.4g}))" for x in features for h, s, c in shapes
        )
        return [*features, *terms]
