"""The base of methods whose adaptation is a kernel regression on encoded examples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import torch
from pydantic import Field
from torch import Tensor, nn

from benchmark.data.sources import Classes
from benchmark.data.table import Task
from benchmark.models.ridge import kernel_predict
from benchmark.training.families.encoded import EncodesExamples
from benchmark.training.sampler import Batch, Sampler


@dataclass(kw_only=True, eq=False)
class AdaptsInClosedForm(EncodesExamples):
    pooled: bool = False  # tables only; see `RowEncoder`
    train_ways: Annotated[int, Field(ge=2)] | None = None  # more classes make harder tasks

    def sampler(self, tables: Sequence[Task], *, training: bool) -> Sampler:
        if training and (ways := self.train_ways):
            tables = [
                replace(t, ways=min(ways, len(t.members))) if isinstance(t, Classes) else t
                for t in tables
            ]
        return super().sampler(tables, training=training)


class Positive(nn.Module):
    """A learned positive number. It must move far at the rate that suits the weights."""

    GAIN = 10.0

    def __init__(self, start: float) -> None:
        super().__init__()
        self.start, self.change = start, nn.Parameter(torch.zeros(()))

    def forward(self) -> Tensor:
        return self.start * (self.GAIN * self.change).exp()


class KernelHead(nn.Module):
    """Subclasses give the kernel. Classes are regressed one-hot, then scaled to logits."""

    def __init__(self, options: AdaptsInClosedForm, noise: float) -> None:
        super().__init__()
        self.encoder, features = options.encoder(pooled=options.pooled)
        self.scale = 1.0 if options.setting.kind == "table" else features**-0.5
        self.noise, self.confidence = Positive(noise), Positive(10.0)

    def kernel(self, a: Tensor, b: Tensor) -> Tensor:
        """(T, A, D), (T, B, D) -> (T, A, B)"""
        raise NotImplementedError

    def forward(self, batch: Batch) -> Tensor:
        support, query = (self.scale * self.encoder(x) for x in (batch.support_x, batch.query_x))
        y = batch.support_y
        if batch.classes:
            y = nn.functional.one_hot(y, batch.classes).float()
        values = kernel_predict(self.kernel, support, torch.atleast_3d(y), query, self.noise())
        if batch.classes:
            return values * self.confidence()
        return values if y.ndim == 3 else values[..., 0]
