"""Differentiable ridge regression with a weight for each coefficient."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn.functional import pad

JITTER = 1e-5  # above float32 rounding in a kernel matrix


def with_bias(x: Tensor) -> Tensor:
    return pad(x, (0, 1), value=1.0)


def solve_ridge(x: Tensor, y: Tensor, penalties: Tensor, mean: Tensor | None = None) -> Tensor:
    """Minimise |y - x b|^2 + sum(penalties * (b - mean)^2), for a batch of tasks.

    `x` is (T, N, D), `y` is (T, N), and `penalties`, `mean` and the result are (T, D). This is
    Eq. 10 or Eq. 11 of Iwata et al. (2025), whichever system is smaller, and Eq. 16 with `mean`.
    It runs in float64, out of autocast's reach: repeated rows under a small penalty make the
    system singular in float32, and the systems are tiny.
    """
    dtype = torch.promote_types(y.dtype, torch.float32)
    x, y, penalties = x.double(), y.double()[..., None], penalties.double()
    if mean is not None:
        y = y - x @ mean.double()[..., None]
    rows, columns = x.shape[-2:]
    if columns <= rows:
        coef = torch.linalg.solve(x.mT @ x + torch.diag_embed(penalties), x.mT @ y)
    else:
        scaled = x / penalties[..., None, :]  # (T, N, D)
        identity = torch.eye(rows, dtype=x.dtype, device=x.device)
        coef = scaled.mT @ torch.linalg.solve(scaled @ x.mT + identity, y)
    coef = coef[..., 0].to(dtype)
    return coef if mean is None else coef + mean


def kernel_predict(
    kernel: Callable[[Tensor, Tensor], Tensor],
    support: Tensor,
    y: Tensor,
    query: Tensor,
    noise: Tensor,
) -> Tensor:
    """Kernel ridge regression, which is also a Gaussian process's posterior mean.

    `support` is (T, N, D), `y` is (T, N, C), `query` is (T or 1, Q, D), the result (T, Q, C).
    """
    with torch.autocast(y.device.type, enabled=False):
        support, query = support.to(y.dtype), query.to(y.dtype)
        identity = torch.eye(y.shape[1], device=y.device)
        gram = kernel(support, support).double() + (noise + JITTER) * identity
        return kernel(query, support) @ torch.linalg.solve(gram, y.double()).to(y.dtype)
