"""Unrolled: rounds that each choose a prior over a linear model, solve it, and read the result.

The state is one vector for each feature, so the cost hardly grows with the rows.
"""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm, silu

from benchmark.models.posterior import Posterior
from benchmark.models.profile import SHAPE_STATISTICS, Profile
from benchmark.models.ridge import with_bias

COLUMN_STATISTICS, SUPPORT_STATISTICS, TASK_STATISTICS = SHAPE_STATISTICS + 3, 8, 8
FEEDBACK = 8
NOISE = 0.7  # the share of the target's variance that the first solve takes for noise
#: Larger counts are read as these, so that no input leaves the range that training covers.
MOST_ROWS, MOST_FEATURES = 256, 200


@dataclass(frozen=True)
class Fit:
    coef: Tensor  # (T, M + 1), for the features as they were given
    penalties: Tensor  # (T, M + 1), on the coefficients of standardised features
    posterior: Posterior  # over those coefficients
    state: Tensor  # (T, M, W)
    summary: Tensor  # (T, W), its mean over the features


class UnrolledNetwork(nn.Module):
    """`centred` says that the target's mean over the table is known to be 0."""

    def __init__(self, *, width: int, rounds: int, centred: bool, prior_mean: bool = True) -> None:
        super().__init__()
        self.centred, self.prior_mean = centred, prior_mean
        self.embed = nn.Linear(COLUMN_STATISTICS + SUPPORT_STATISTICS + TASK_STATISTICS, width)
        self.rounds = nn.ModuleList(Round(width) for _ in range(rounds))

    def forward(self, x: Tensor, y: Tensor, profile: Profile) -> Fit:
        """`x` is (T, N, M) and `y` is (T, N)."""
        x = profile.standardise(x)
        tasks, rows, _ = x.shape
        present = profile.inverse_scale.sign().expand(tasks, -1)  # (T, M)
        count = present.sum(1, keepdim=True).clamp(min=1)  # (T, 1)
        share = present / count
        others = profile.correlation * (1 - torch.eye(x.shape[2], device=x.device))
        overlap = others.square()  # (T or 1, M, M)
        degree = overlap.sum(2, keepdim=True)
        neighbours = overlap / (degree + 0.1)

        columns = [profile.shape, degree.log1p(), others.sum(2, keepdim=True).asinh()]
        column = torch.cat([*columns, overlap.amax(2, keepdim=True)], 2).expand(tasks, -1, -1)
        support = support_statistics(x, y, profile.correlation / (1 + degree).sqrt())
        task = task_statistics(y, count, profile.doubt)
        state = self.embed(beside(torch.cat([column, support], 2), task))  # (T, M, W)

        design, ones = with_bias(x), torch.ones_like(count)
        # A priori the features together explain a variance of about 1.
        variance = torch.cat([share + 1e-12, (0.02 if self.centred else 10.0) * ones], 1)
        posterior = Posterior.of(design, y, torch.zeros_like(variance), variance, NOISE * ones)
        for one in self.rounds:
            log_error = (posterior.left_out.square().mean(1, keepdim=True) + 0.002).log()
            read = feedback(posterior, y, profile.correlation, count, log_error)
            state, summary, prior, whole = one(state, read, neighbours, share)
            mean = torch.cat([prior[..., 0] * share / 2 * self.prior_mean, whole[:, :1] / 10], 1)
            log_variance = softly_within(torch.cat([prior[..., 1], whole[:, 1:2]], 1), 5)
            # With many rows the noise follows the leave-one-out error, down to an exact fit.
            log_noise = softly_within(whole[:, 2:], 3) + log_error * rows / (rows + 20)
            posterior = Posterior.of(
                design, y, mean, variance * log_variance.exp(), NOISE * log_noise.exp()
            )
        coef = posterior.coef
        if not self.centred:  # a few draws of a skewed target mislead about its mean
            coef = torch.cat([coef[:, :-1], coef[:, -1:] + whole[:, :1] / rows], 1)
        penalties = posterior.noise / posterior.variance
        return Fit(profile.in_input_units(coef), penalties, posterior, state, summary)


class Round(nn.Module):
    """Updates each feature from the last fit, its correlated neighbours and all features."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.shared = width // 4  # channels that neighbours exchange
        self.read = nn.Linear(FEEDBACK, width)
        self.near = nn.Linear(width + self.shared, 2 * width)
        self.everyone = nn.Linear(width, 2 * width)
        self.write = nn.Linear(2 * width, width)
        self.prior = zero_linear(width, 2)  # a coefficient's mean and variance
        self.whole = zero_linear(width, 3)  # the intercept's mean and variance, and the noise

    def forward(
        self, state: Tensor, read: Tensor, neighbours: Tensor, share: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        state = state + self.read(read)
        normal = layer_norm(state, state.shape[2:])
        near = torch.cat([normal, neighbours @ normal[..., : self.shared]], 2)
        state = state + self.write(silu(self.near(near) + self.everyone(share[:, None] @ normal)))
        normal = layer_norm(state, state.shape[2:])
        summary = (share[:, None] @ normal)[:, 0]  # (T, W)
        return state, summary, self.prior(normal), self.whole(summary)


def support_statistics(x: Tensor, y: Tensor, smoothing: Tensor) -> Tensor:
    """How each feature relates to the target in the support set, (T, M, SUPPORT_STATISTICS)."""
    y = y[..., None]
    mean_x, mean_y = x.mean(1), y.mean(1)
    xx, xy, yy = x.square().mean(1), (x * y).mean(1), y.square().mean(1)
    var_x, var_y = (x - mean_x[:, None]).square().mean(1), y.var(1, correction=0)
    correlation = (xy - mean_x * mean_y) / ((var_x + 0.02) * (var_y + 0.02)).sqrt()
    correlation = correlation.clamp(-1, 1)
    statistics = [
        mean_x.asinh(),
        (xx + 0.1).log(),
        (var_x + 0.1).log(),
        xy.asinh(),
        (smoothing @ xy[..., None])[..., 0].asinh(),
        xy / ((xx + 0.02) * (yy + 0.02)).sqrt(),
        correlation,
        -(1.01 - correlation.square()).log() / 4,
    ]
    return torch.stack(statistics, 2)


def task_statistics(y: Tensor, count: Tensor, doubt: float) -> Tensor:
    """(T, TASK_STATISTICS)"""
    rows = min(y.shape[1], MOST_ROWS)
    mean, variance = y.mean(1), y.var(1, correction=0)
    skew = (y - mean[:, None]).pow(3).mean(1) / (variance + 0.02) ** 1.5
    statistics = [
        mean.asinh(),
        (y.square().mean(1) + 0.05).log(),
        (variance + 0.05).log(),
        skew.asinh(),
        (count[:, 0].clamp(max=MOST_FEATURES) / 10).log(),
        *(torch.full_like(mean, value) for value in (math.log(rows / 5), 3 / rows, doubt)),
    ]
    return torch.stack(statistics, 1)


def feedback(
    fit: Posterior, y: Tensor, correlation: Tensor, count: Tensor, log_error: Tensor
) -> Tensor:
    """What the last solve found, (T, M, FEEDBACK)."""
    slopes = fit.coef[:, :-1]
    implied = (correlation @ slopes[..., None])[..., 0]  # each feature's covariance with the fit
    explained = slopes * implied
    each = [2 * slopes * count.sqrt(), 2 * implied, explained * count, fit.pull[:, :-1]]
    whole = [
        (explained.sum(1, keepdim=True).clamp(min=0) + 0.02).log() / 2,
        log_error / 2,
        fit.coef[:, -1:],
        (y * fit.left_out).mean(1, keepdim=True).asinh(),
    ]
    return beside(torch.stack(each, 2).asinh(), torch.cat(whole, 1))


def beside(each: Tensor, whole: Tensor) -> Tensor:
    """Append a task's values (T, B) to those of each of its features (T, M, A)."""
    return torch.cat([each, whole[:, None].expand(-1, each.shape[1], -1)], 2)


def softly_within(values: Tensor, limit: float) -> Tensor:
    return limit * (values / limit).tanh()


def zero_linear(inputs: int, outputs: int) -> nn.Linear:
    """A head that starts at zero, so that training starts from plain ridge."""
    layer = nn.Linear(inputs, outputs)
    for parameter in layer.parameters():
        nn.init.zeros_(parameter)
    return layer
