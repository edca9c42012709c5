"""The base of methods that encode each example alone, and adapt something on top."""

from dataclasses import dataclass

from pydantic import NonNegativeInt, PositiveInt
from torch import nn

from benchmark.errors import BenchError
from benchmark.models.rows import RowEncoder
from benchmark.training.learner import MetaLearner


@dataclass(kw_only=True, eq=False)
class EncodesExamples(MetaLearner):
    width: PositiveInt = 16
    layers: NonNegativeInt = 1
    heads: PositiveInt = 1
    depth: PositiveInt = 2  # linear layers in each feed-forward network

    def __post_init__(self) -> None:
        if self.width % self.heads:
            raise BenchError(f"width={self.width} is not a multiple of heads={self.heads}.")

    def encoder(self, *, pooled: bool) -> nn.Module:
        return RowEncoder(
            width=self.width, layers=self.layers, heads=self.heads, depth=self.depth, pooled=pooled
        )
