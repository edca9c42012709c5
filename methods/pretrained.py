"""Unrolled with shipped weights, learned from hundreds of other tables; needs no training."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self

import torch

from benchmark import BenchError, Episodes, LinearMethod, Predictions
from benchmark.data.table import Array
from benchmark.models.profile import Profile
from benchmark.pretraining.weights import SHIPPED, Weights, load_weights

PAIRS_PER_PASS = 4_000_000  # episodes times features squared, which bounds memory


@dataclass(kw_only=True, eq=False)
class Pretrained(LinearMethod):
    """The mean of a few networks' linear models. `weights` is a file from `bench pretrain`."""

    weights: Path | None = None

    files: ClassVar[tuple[str, ...]] = ("pretrained.safetensors",)
    reads_unlabelled = True

    def load(self) -> Weights:
        weights = load_weights(self.weights or SHIPPED)
        if weights is None:
            raise BenchError(f"{self.weights} was not written by bench pretrain.")
        return weights

    def trained_on(self) -> Sequence[str]:
        return [mark for name, marks in self.load().trained_on.items() for mark in (name, *marks)]

    def predict_episodes(self, batch: Episodes) -> Predictions:
        if batch.unlabelled_x is None:
            raise BenchError("Pretrained needs unlabelled rows; FewShotRegressor does without.")
        networks = self.load().networks[self.setting.target_scale]
        x, y, unlabelled = (
            torch.tensor(array.copy(), dtype=torch.float32)
            for array in (batch.support_x, batch.support_y, batch.unlabelled_x)
        )
        profile = Profile.of_table(unlabelled[None])
        stride = max(1, PAIRS_PER_PASS // x.shape[2] ** 2)
        coef, penalties = [], []
        for some_x, some_y in zip(x.split(stride), y.split(stride), strict=True):
            fits = [network(some_x, some_y, profile) for network in networks]
            coef.append(torch.stack([fit.coef for fit in fits]).mean(0))
            penalties.append(torch.stack([fit.penalties for fit in fits]).log().mean(0).exp())
        return Predictions.linear(
            batch, *(torch.cat(p).double().numpy() for p in (coef, penalties))
        )

    def fit_support(self, X: Array, y: Array, unlabelled: Array | None = None) -> Self:
        coef = self.predict_episodes(Episodes(X[None], y[None], X[None, :0], unlabelled)).coef
        assert coef is not None
        self.coef_, self.intercept_ = coef[0, :-1], coef[0, -1]
        return self
