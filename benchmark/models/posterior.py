"""Bayesian linear regression for a batch of tasks, with its leave-one-out residuals."""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor


@dataclass(frozen=True)
class Posterior:
    """Ridge regression towards `mean`, with penalties `noise / variance`.

    It works in units where prior and noise are standard normal, on whichever of the D x D and
    N x N systems is smaller, and in float64 for the reason that `solve_ridge` gives.
    """

    coef: Tensor  # (T, D)
    pull: Tensor  # (T, D), how many prior standard deviations the rows moved each coefficient
    left_out: Tensor  # (T, N), each row's residual under the fit to the others
    variance: Tensor  # (T, D), of the prior
    noise: Tensor  # (T, 1)
    design: Tensor  # (T, N, D), in standard units

    @classmethod
    def of(cls, x: Tensor, y: Tensor, mean: Tensor, variance: Tensor, noise: Tensor) -> Self:
        """`x` is (T, N, D) and `y` is (T, N)."""
        deviation, noise_deviation = variance.sqrt(), noise.sqrt()
        design = (x * (deviation / noise_deviation)[:, None]).double()
        surprise = ((y - (x * mean[:, None]).sum(2)) / noise_deviation).double()[..., None]
        if x.shape[1] <= x.shape[2]:
            precision = inverse_of_identity_plus(design @ design.mT)  # (T, N, N)
            residual = precision @ surprise
            pull = design.mT @ residual
            free = precision.diagonal(dim1=1, dim2=2)  # one minus each row's leverage
        else:
            gain = design @ inverse_of_identity_plus(design.mT @ design)  # (T, N, D)
            pull = gain.mT @ surprise
            residual = surprise - design @ pull
            free = 1 - (gain * design).sum(2)
        pull = pull[..., 0].to(x.dtype)
        left_out = (residual[..., 0] / free).to(x.dtype) * noise_deviation
        return cls(mean + deviation * pull, pull, left_out, variance, noise, design)

    def covariance(self) -> Tensor:
        """Of the coefficients, (T, D, D), in float64."""
        deviation = self.variance.sqrt()
        standard = inverse_of_identity_plus(self.design.mT @ self.design)
        return standard * deviation[:, None] * deviation[..., None]


def inverse_of_identity_plus(gram: Tensor) -> Tensor:
    return torch.linalg.inv(gram + torch.eye(gram.shape[-1], dtype=gram.dtype, device=gram.device))
