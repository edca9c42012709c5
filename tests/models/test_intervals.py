import math

import pytest
import torch
from scipy import stats

from benchmark.models.intervals import log_multiplier, quantile_loss


def test_a_tail_of_zero_is_the_normal_distribution():
    assert math.exp(log_multiplier(0.8, 0.0)) == pytest.approx(stats.norm.ppf(0.9))


def test_the_loss_is_least_at_the_errors_own_scale():
    errors = 3 * torch.randn(20_000, generator=torch.Generator().manual_seed(0))
    scales = torch.linspace(2, 4, 21)
    losses = quantile_loss(errors, scales[:, None], torch.tensor(0.0)).mean(1)
    assert scales[losses.argmin()] == pytest.approx(3, abs=0.11)
