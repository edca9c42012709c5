"""Ridge whose weight for each feature a network generates (Iwata, Kumagai and Ida 2025)."""

from dataclasses import dataclass
from itertools import repeat
from typing import ClassVar, Literal

import torch
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor, nn

from benchmark import Batch, LinearMethod
from benchmark.models.logistic import solve_logistic
from benchmark.models.mvsa import CoefficientHead, PairHead
from benchmark.models.ridge import solve_ridge, with_bias
from benchmark.plugins.method import TABULAR
from benchmark.training.families.generating import EncodesSupport, Fit, Generator, feature_counts

LOG_LIMIT = 15.0  # keeps exp() and the solve finite on outlying rows


@dataclass(kw_only=True, eq=False)
class GeneratesPenalties(EncodesSupport):
    initial_penalty: PositiveFloat = 10.0
    per_feature: bool = True  # False: one weight for each task
    prior_mean: bool = False  # True: Eq. 16

    def penalties(self, head_output: Tensor) -> Tensor:
        return self.initial_penalty * head_output.clamp(-LOG_LIMIT, LOG_LIMIT).exp()


@dataclass(kw_only=True, eq=False)
class Ours(GeneratesPenalties, LinearMethod):
    several_targets: bool = True  # False: each target is a task of its own
    solver: Literal["least-squares", "irls"] = "least-squares"  # for classes
    iterations: PositiveInt = 4  # of IRLS

    kinds: ClassVar[tuple[str, ...]] = TABULAR

    def is_joint(self, kind: str) -> bool:
        return kind == "classification" or (kind == "multi-target" and self.several_targets)

    def objection(self, kind: str) -> str | None:
        if self.solver == "irls" and kind != "classification":
            return "solver=irls is for classification"
        if not self.several_targets and kind != "multi-target":
            return "several_targets=false is for tables with several targets"
        if self.is_joint(kind) and (self.prior_mean or not (self.per_feature and self.use_target)):
            return "this ablation is for a single target"
        return super().objection(kind)

    def build(self) -> nn.Module:
        return JointNetwork(self) if self.is_joint(self.setting.kind) else PenaltyNetwork(self)


class PenaltyNetwork(Generator):
    """Algorithm 1."""

    def __init__(self, options: GeneratesPenalties) -> None:
        super().__init__(options)
        self.penalties, width, depth = options.penalties, options.width, options.depth
        self.head = CoefficientHead(width, depth, per_feature=options.per_feature)
        self.mean = CoefficientHead(width, depth) if options.prior_mean else None

    def decode(self, batches: list[Batch], codes: list[Tensor]) -> list[Fit]:
        features = feature_counts(batches)
        means = repeat(None) if self.mean is None else self.mean(codes, features)
        return list(map(self.solve, batches, self.head(codes, features), means))

    def solve(self, batch: Batch, head_output: Tensor, mean: Tensor | None) -> Fit:
        penalties = self.penalties(head_output)  # (T, M + 1)
        coef = solve_ridge(with_bias(batch.support_x), batch.support_y, penalties, mean)
        return {"coef": coef, "penalties": penalties}


class JointNetwork(Generator):
    """A weight for each feature and target (A.1). Each class is a target (A.2)."""

    def __init__(self, options: Ours) -> None:
        super().__init__(options)
        self.options = options
        self.head = PairHead(options.width, options.depth)
        # A penalised fit is timid, so its scores need scaling to be logits.
        self.log_confidence = nn.Parameter(torch.tensor(0.7))

    def targets(self, batch: Batch) -> Tensor:  # (T, N, C)
        if batch.classes:
            return 2.0 * nn.functional.one_hot(batch.support_y, batch.classes) - 1
        return batch.support_y

    def decode(self, batches: list[Batch], codes: list[Tensor]) -> list[Fit]:
        return list(map(self.solve, batches, codes))

    def solve(self, batch: Batch, z: Tensor) -> Fit:  # z: (T, N, M + C, H)
        x = with_bias(batch.support_x)[:, None]  # (T, 1, N, D)
        y = self.targets(batch).mT  # (T, C, N)
        penalties = self.options.penalties(self.head(z, batch.support_x.shape[2]))  # (T, C, D)
        if self.options.solver == "irls":
            # The log loss curves a quarter as much as the squared one, at most.
            coef = solve_logistic(x, (y + 1) / 2, penalties / 4, self.options.iterations) / 2
        else:
            coef = solve_ridge(x, y, penalties)
        values = with_bias(batch.query_x) @ coef.mT  # (T, Q, C)
        if batch.classes:
            values = values * self.log_confidence.exp()
        return {"values": values, "coef": coef, "penalties": penalties}
