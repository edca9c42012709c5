"""Training the network behind `FewShotRegressor`, which knows no table's means or spreads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn

from benchmark.data.linear import apply_coefficients
from benchmark.data.table import Task
from benchmark.models.intervals import WithIntervals, quantile_loss
from benchmark.models.ridge import with_bias
from benchmark.training.sampler import Sampler, Tasks
from benchmark.training.unrolled.learner import UnrolledLearner, profile_of
from benchmark.training.unrolled.mixture import MixedSampler, MixedTasks

DAMPING = 10.0  # larger errors count logarithmically: on three rows their mean is infinite
RIDGE = 0.01  # makes a whole table's coefficients unique when its features are collinear


@dataclass(kw_only=True, eq=False)
class FewRowsLearner(UnrolledLearner):
    """Its features are scaled by the few rows that a user has, and its tasks have queries."""

    def sampler(self, tables: Sequence[Task], *, training: bool) -> Sampler:
        sampler = super().sampler(tables, training=training)
        if isinstance(sampler, MixedSampler):
            return replace(sampler, few_rows=True, queries=self.train_queries)
        return sampler


@dataclass(kw_only=True, eq=False)
class RawLearner(FewRowsLearner):
    def build(self) -> WithIntervals:
        return WithIntervals(width=self.width, rounds=self.rounds)

    def loss(self, network: nn.Module, tasks: Tasks) -> Tensor:
        assert isinstance(network, WithIntervals) and isinstance(tasks, MixedTasks)
        batch, profile = tasks.batch, profile_of(tasks.batch)
        shots = batch.support_y.shape[1]
        fit = network(batch.support_x, batch.support_y, profile)
        best_slopes, least_error = whole_table_fit(tasks.table_moments)
        error = DAMPING * (tasks.error_of_coefficients(fit.coef).clamp(min=0) / DAMPING).log1p()
        # Relative to what is within reach, or easy tables would hardly count at many rows.
        accuracy = (error / (least_error + 0.03 + 4 / shots)).mean()

        spread, coef = network.intervals(fit), fit.coef.detach()
        varies = tasks.spread > 0  # a constant support set has no scale to learn
        unit = tasks.spread.where(varies, 1)
        misses = apply_coefficients(coef, batch.query_x) - (tasks.query_y - tasks.centre) / unit
        scale = spread.prediction_scale(with_bias(profile.standardise(batch.query_x)))
        predictions = (quantile_loss(misses, scale, spread.tail) * varies).mean()

        present = (profile.inverse_scale > 0) & varies
        misses = (coef[:, :-1] - best_slopes / unit) / profile.inverse_scale.where(present, 1)
        misses = misses / (1 - shots / tasks.table_rows[:, None]).sqrt()  # as in an endless table
        slopes = quantile_loss(misses, spread.slope_scale, spread.slope_tail) * present
        return accuracy + 0.1 * (predictions + (slopes.sum(1) / present.sum(1).clamp(min=1)).mean())


def whole_table_fit(moments: Tensor) -> tuple[Tensor, Tensor]:
    """Least-squares slopes (T, M) and their error (T,), from moments of [x, y, 1]."""
    mean = moments[:, -1:, :-1]
    covariance = moments[:, :-1, :-1] - mean.mT @ mean
    xx, xy = covariance[:, :-1, :-1], covariance[:, :-1, -1]
    penalty = torch.diag_embed(RIDGE * xx.diagonal(dim1=1, dim2=2) + 1e-5)
    slopes = torch.linalg.solve(xx + penalty, xy)
    return slopes, (1 - (slopes * xy).sum(1)).clamp(min=0)
