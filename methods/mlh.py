"""Deep sets over rows and columns, for tasks with any features (Iwata and Kumagai 2020)."""

from dataclasses import dataclass
from typing import Annotated

import torch
from pydantic import Field, PositiveInt
from torch import Tensor, nn

from benchmark import Batch, MetaLearner
from benchmark.models.layers import feed_forward
from benchmark.training.learner import Decay


@dataclass(kw_only=True, eq=False)
class MLH(MetaLearner):
    steps: PositiveInt = 1200  # each costs half of one of Ours
    check_every: PositiveInt = 100
    tables_per_step: PositiveInt = 8
    max_cells: PositiveInt | None = 512
    averaging: Decay = 0.99
    validation_tasks: PositiveInt = 48
    width: PositiveInt = 32
    depth: Annotated[int, Field(ge=2)] = 2  # linear layers in each feed-forward network

    def build(self) -> nn.Module:
        return HeterogeneousNetwork(self.width, self.depth)


class Pooled(nn.Module):
    """The mean of f(context, value) over one axis of a table, f a feed-forward network.

    In f's first layer the context sets both the value's slope and an offset. With a fixed slope,
    training often never found the product of a feature and the target, and predicted 0. f's last
    layer is linear, so it is applied after the mean.
    """

    def __init__(self, width: int, depth: int) -> None:
        super().__init__()
        self.offset, self.slope = nn.Linear(width, width), nn.Linear(width, width)
        nn.init.uniform_(self.slope.bias, -1, 1)
        *layers, last = feed_forward(width, width, width, depth - 1)
        self.cell, self.last = nn.Sequential(nn.LeakyReLU(inplace=True), *layers), last

    def forward(self, context: Tensor, values: Tensor, axis: int) -> Tensor:
        # (T, 1, V, H) or (T, N, 1, H), and (T, N, V)
        cells = torch.addcmul(self.offset(context), values[..., None], self.slope(context))
        return self.last(self.cell(cells).mean(axis, keepdim=True))


class HeterogeneousNetwork(nn.Module):
    """Features and target share all weights. The target is the last of the V = M + 1 columns."""

    def __init__(self, width: int, depth: int) -> None:
        super().__init__()
        self.width = width
        self.pools = nn.ModuleList(Pooled(width, depth) for _ in range(4))
        self.posts = nn.ModuleList(
            nn.Sequential(feed_forward(width, width, width, depth), nn.LayerNorm(width))
            for _ in range(4)
        )
        self.output = feed_forward(2 * width, width, 1, depth)

    def forward(self, batch: Batch) -> Tensor:
        pool, post = self.pools, self.posts
        table = torch.cat([batch.support_x, batch.support_y[..., None]], dim=2)  # (T, N, V)
        summary = post[0](pool[0](table.new_zeros(self.width), table, 1))  # (T, 1, V, H)
        rows = post[1](
            pool[1](summary[:, :, :-1], table[..., :-1], 2)
            + pool[1](summary[:, :, -1:], table[..., -1:], 2)
        )  # (T, N, 1, H)
        columns = post[2](pool[2](rows, table, 1))  # (T, 1, V, H)
        queries = post[3](pool[3](columns[:, :, :-1], batch.query_x, 2))  # (T, Q, 1, H)
        target = columns[:, :, -1:].expand_as(queries)
        return self.output(torch.cat([queries, target], dim=3))[..., 0, 0]
