"""Training the network behind `FewShotClassifier`, on targets cut in two at a random quantile."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy

from benchmark.data.linear import apply_coefficients
from benchmark.models.log_odds import WithLogOdds, probability
from benchmark.pretraining.raw import FewRowsLearner
from benchmark.training.sampler import Tasks
from benchmark.training.unrolled.learner import profile_of


@dataclass(kw_only=True, eq=False)
class ClassLearner(FewRowsLearner):
    train_queries: int = 32

    def build(self) -> WithLogOdds:
        return WithLogOdds(width=self.width, rounds=self.rounds)

    def loss(self, network: nn.Module, tasks: Tasks) -> Tensor:
        assert isinstance(network, WithLogOdds)
        batch, (count, queries) = tasks.batch, tasks.query_y.shape
        rank = torch.randint(queries // 6, queries - queries // 6, (count, 1))
        cut = tasks.query_y.sort(1).values.gather(1, rank.to(tasks.query_y.device))
        swapped = torch.rand_like(cut) < 0.5  # classes have no order
        support_y = batch.support_y * tasks.spread + tasks.centre
        labels, answers = (((y > cut + 1e-4) ^ swapped).float() for y in (support_y, tasks.query_y))
        coef, _ = network.log_odds(batch.support_x, labels, profile_of(batch))
        chances = probability(apply_coefficients(coef, batch.query_x), labels.shape[1])
        losses = binary_cross_entropy(chances, answers, reduction="none").mean(1)
        return (losses * (labels.amax(1) > labels.amin(1))).mean()
