"""Intervals around an Unrolled fit, calibrated by quantile regression on held-out rows."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import torch
from torch import Tensor, nn

from benchmark.models.unrolled import Fit, UnrolledNetwork, beside, softly_within, zero_linear

TRAINED_LEVELS = {0.5: 1.0, 0.8: 1.0, 0.9: 3.0, 0.95: 2.0, 0.99: 1.0}  # and their weights


@dataclass(frozen=True)
class Spread:
    """The errors of T fits, for standardised features and a target scaled by the support."""

    noise: Tensor  # (T, 1), a variance
    covariance: Tensor  # (T, M + 1, M + 1)
    tail: Tensor  # (T, 1)
    slope_scale: Tensor  # (T, M)
    slope_tail: Tensor  # (T, 1)

    def prediction_scale(self, design: Tensor) -> Tensor:
        """For rows (T, Q, M + 1) that end in 1: larger the further they lie from the support."""
        return (self.noise + ((design @ self.covariance) * design).sum(2).clamp(min=0)).sqrt()


def log_multiplier(level: float, tail: Tensor | float) -> Tensor | float:
    """Log of the half-width in scales. A tail of 0 is normal; one of 1/v falls like Student's."""
    return math.log(NormalDist().inv_cdf((1 + level) / 2)) - tail * math.log(10 * (1 - level))


def quantile_loss(error: Tensor, scale: Tensor, tail: Tensor) -> Tensor:
    """Least when each level's interval holds that share of the errors. Logs make it unit-free."""
    excess = (error.abs() + 1e-4).log() - scale.log()
    total = torch.zeros_like(excess)
    for level, weight in TRAINED_LEVELS.items():
        miss = excess - log_multiplier(level, tail)
        total = total + weight * torch.maximum(level * miss, (level - 1) * miss)
    return total


class IntervalHead(nn.Module):
    """Rescales the last solve's posterior, which is too sure: its prior has seen the same rows."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.whole = nn.Sequential(nn.Linear(width + 2, width), nn.SiLU(), zero_linear(width, 4))
        self.each = nn.Sequential(nn.Linear(width + 2, width), nn.SiLU(), zero_linear(width, 1))

    def forward(self, fit: Fit) -> Spread:
        with torch.no_grad():  # the intervals must not bend the fit
            posterior = fit.posterior
            covariance = posterior.covariance().float()
            error = posterior.left_out.square().mean(1, keepdim=True) + 1e-6
            context = torch.cat([error, posterior.noise], 1).add(0.002).log() / 2
            state = nn.functional.layer_norm(fit.state, fit.state.shape[2:])
            slope_variance = covariance.diagonal(dim1=1, dim2=2)[:, :-1]
        whole = self.whole(torch.cat([fit.summary.detach(), context], 1))
        noise, doubt, tail, slope_tail = softly_within(whole, 8).split(1, 1)
        each = softly_within(self.each(beside(state, context))[..., 0], 6)
        return Spread(
            noise=error * noise.exp(),
            covariance=covariance * doubt.exp()[..., None],
            tail=(tail - 2).exp(),
            slope_scale=slope_variance.sqrt() * each.exp(),
            slope_tail=(slope_tail - 2).exp(),
        )


class WithIntervals(UnrolledNetwork):
    def __init__(self, *, width: int, rounds: int) -> None:
        super().__init__(width=width, rounds=rounds, centred=False)
        self.intervals = IntervalHead(width)
