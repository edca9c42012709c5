"""Unrolled for two classes: its least-squares fit to the labels, rescaled to log odds."""

import torch
from torch import Tensor
from torch.nn.functional import pad

from benchmark.models.profile import Profile
from benchmark.models.unrolled import UnrolledNetwork, softly_within, zero_linear


class WithLogOdds(UnrolledNetwork):
    def __init__(self, *, width: int, rounds: int) -> None:
        super().__init__(width=width, rounds=rounds, centred=False)
        self.odds = zero_linear(width, 2)

    def log_odds(self, x: Tensor, labels: Tensor, profile: Profile) -> tuple[Tensor, Tensor]:
        """Coefficients and penalties, both (T, M + 1), for `labels` (T, N) of 0 and 1."""
        centred = labels - labels.mean(1, keepdim=True)
        y = centred / centred.square().mean(1, keepdim=True).sqrt().clamp(min=1e-6)
        fit = self(x, y, profile)
        gain, trust = softly_within(self.odds(fit.summary), 3).exp().split(1, 1)
        # As in discriminant analysis, the log odds are the fit over its residual variance.
        gain = gain / (fit.posterior.left_out.square().mean(1, keepdim=True) + 0.1)
        share = (labels.sum(1, keepdim=True) + 0.5) / (labels.shape[1] + 1)
        return gain * fit.coef + pad(trust * share.logit(), (x.shape[2], 0)), fit.penalties


def probability(log_odds: Tensor, rows: int) -> Tensor:
    """Kept off 0 and 1: a few rows cannot make anything certain, however far out a query lies."""
    floor = 0.1 / (rows + 1)
    return floor + (1 - 2 * floor) * torch.sigmoid(log_odds)
