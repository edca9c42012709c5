"""Differentiable logistic regression with a weight for each coefficient."""

import torch
from torch import Tensor

from benchmark.models.ridge import solve_ridge

LEAST_CURVATURE = 1e-6


def solve_logistic(x: Tensor, y: Tensor, penalties: Tensor, iterations: int) -> Tensor:
    """Minimise the log loss + sum(penalties * b^2) / 2 by Newton steps from 0.

    Each step is a weighted ridge regression: Eq. 15 of Iwata et al. (2025), whose labels must be
    0 and 1. `x` is (..., N, D), `y` is (..., N), and `penalties` and the result are (..., D).
    """
    coef = torch.zeros_like(penalties)
    for _ in range(iterations):
        logits = (x * coef[..., None, :]).sum(-1)  # (..., N)
        chance = logits.sigmoid()
        root = (chance * (1 - chance)).clamp(min=LEAST_CURVATURE).sqrt()
        coef = solve_ridge(x * root[..., None], root * logits + (y - chance) / root, penalties)
    return coef
