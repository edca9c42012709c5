"""Ridge whose weight for each feature a network generates (Iwata, Kumagai and Ida 2025)."""

from dataclasses import dataclass

from pydantic import PositiveFloat
from torch import Tensor, nn

from benchmark import Batch
from benchmark.models.mvsa import CoefficientHead
from benchmark.models.ridge import solve_ridge, with_bias
from benchmark.training.generating import EncodesSupport, Generator

LOG_LIMIT = 15.0  # keeps exp() and the solve finite on outlying rows


@dataclass(kw_only=True, eq=False)
class Ours(EncodesSupport):
    initial_penalty: PositiveFloat = 10.0
    per_feature: bool = True  # False: one weight for each task
    prior_mean: bool = False  # True: Eq. 16

    def build(self) -> nn.Module:
        return PenaltyNetwork(self)


class PenaltyNetwork(Generator):
    """Algorithm 1."""

    def __init__(self, options: Ours) -> None:
        super().__init__(options)
        self.initial_penalty = options.initial_penalty
        self.penalty = CoefficientHead(
            options.width, options.depth, per_feature=options.per_feature
        )
        self.mean = CoefficientHead(options.width, options.depth) if options.prior_mean else None

    def decode(self, batch: Batch, z: Tensor) -> dict[str, Tensor]:  # z: (T, M + 1, H)
        x, y = batch.support_x, batch.support_y  # (T, N, M), (T, N)
        log_penalties = self.penalty(z, x.shape[2]).clamp(-LOG_LIMIT, LOG_LIMIT)
        penalties = self.initial_penalty * log_penalties.exp()  # (T, M + 1)
        mean = None if self.mean is None else self.mean(z, x.shape[2])
        return {"coef": solve_ridge(with_bias(x), y, penalties, mean), "penalties": penalties}
