"""Ridge whose weight for each feature a network generates (Iwata, Kumagai and Ida 2025)."""

from dataclasses import dataclass

from pydantic import PositiveFloat, PositiveInt
from torch import Tensor, nn

from benchmark import Batch, LinearMethod, MetaLearner
from benchmark.models.mvsa import CoefficientHead, SupportEncoder
from benchmark.models.ridge import solve_ridge, with_bias

LOG_LIMIT = 15.0  # keeps exp() and the solve finite on outlying rows


@dataclass(kw_only=True, eq=False)
class EncodesSupport(MetaLearner, LinearMethod):
    """The options of the paper's network, which Hyper uses too."""

    width: PositiveInt = 32
    layers: PositiveInt = 4
    heads: PositiveInt = 1
    depth: PositiveInt = 2  # linear layers in each feed-forward network
    residual: bool = True  # False: Eq. 6 as printed
    mvsa: bool = True  # False: attention only among the variables of each row

    def encoder(self) -> SupportEncoder:
        return SupportEncoder(
            width=self.width,
            layers=self.layers,
            heads=self.heads,
            depth=self.depth,
            mvsa=self.mvsa,
            residual=self.residual,
        )


@dataclass(kw_only=True, eq=False)
class Ours(EncodesSupport):
    initial_penalty: PositiveFloat = 10.0
    per_feature: bool = True  # False: one weight for each task
    use_target: bool = True
    prior_mean: bool = False  # True: Eq. 16

    def build(self) -> nn.Module:
        return PenaltyNetwork(self)


class PenaltyNetwork(nn.Module):
    """Algorithm 1."""

    def __init__(self, options: Ours) -> None:
        super().__init__()
        self.use_target, self.initial_penalty = options.use_target, options.initial_penalty
        self.encoder = options.encoder()
        self.penalty = CoefficientHead(
            options.width, options.depth, per_feature=options.per_feature
        )
        self.mean = CoefficientHead(options.width, options.depth) if options.prior_mean else None

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        x, y = batch.support_x, batch.support_y  # (T, N, M), (T, N)
        z = self.encoder(x, y if self.use_target else None)  # (T, M + 1, H)
        log_penalties = self.penalty(z, x.shape[2]).clamp(-LOG_LIMIT, LOG_LIMIT)
        penalties = self.initial_penalty * log_penalties.exp()  # (T, M + 1)
        mean = None if self.mean is None else self.mean(z, x.shape[2])
        return {"coef": solve_ridge(with_bias(x), y, penalties, mean), "penalties": penalties}
