"""Ridge with one meta-learned weight, shared by all tasks and all coefficients."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import torch
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor, nn

from benchmark import Batch, LinearMethod, MetaLearner
from benchmark.models.ridge import solve_ridge, with_bias


@dataclass(kw_only=True, eq=False)
class Shared(MetaLearner, LinearMethod):
    lr: PositiveFloat = 0.1
    steps: PositiveInt = 300

    search_space: ClassVar[Mapping[str, Any]] = {"lr": (0.01, 0.5)}

    def build(self) -> nn.Module:
        return SharedPenalty()


class SharedPenalty(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.log_penalty = nn.Parameter(torch.zeros(1))

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        x = with_bias(batch.support_x)  # (T, N, M + 1)
        penalties = self.log_penalty.exp().expand(len(x), x.shape[2])
        return {"coef": solve_ridge(x, batch.support_y, penalties), "penalties": penalties}
