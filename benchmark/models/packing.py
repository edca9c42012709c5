"""Tables of different shapes as one matrix of cells, so that no work is spent on padding.

Shapes: T tasks, N support rows, V variables, width H. S counts the cells of all the tables.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn

Shape = tuple[int, int, int]


def pack(groups: list[Tensor]) -> Tensor:
    """Each table's (..., H) -> (S, H)"""
    return torch.cat([group.flatten(0, -2) for group in groups])


def unpack(cells: Tensor, shapes: Sequence[Sequence[int]]) -> list[Tensor]:
    parts = zip(split(cells, shapes), shapes, strict=True)
    return [part.view(*shape, -1) for part, shape in parts]


def split(cells: Tensor, shapes: Sequence[Sequence[int]]) -> tuple[Tensor, ...]:
    return cells.split([math.prod(shape) for shape in shapes])


def together(network: nn.Module, groups: list[Tensor]) -> list[Tensor]:
    """Apply a position-wise network to each table's (..., H), in one call."""
    return unpack(network(pack(groups)), [group.shape[:-1] for group in groups])


@dataclass(frozen=True)
class Layout:
    """Where each cell is in the packed matrix, which runs by table, task, row and variable."""

    shapes: list[Shape]  # each table's (T, N, V)
    device: torch.device

    @cached_property
    def _by_variable(self) -> tuple[Tensor, Tensor]:
        """The order that puts each variable's cells together, and the order that undoes it."""
        starts = np.cumsum([0, *map(math.prod, self.shapes)])
        order = np.concatenate(
            [
                np.arange(start, end).reshape(shape).swapaxes(1, 2).ravel()
                for start, end, shape in zip(starts, starts[1:], self.shapes, strict=False)
            ]
        )
        inverse = np.empty_like(order)
        inverse[order] = np.arange(len(order))
        return torch.as_tensor(order, device=self.device), torch.as_tensor(
            inverse, device=self.device
        )

    def transpose(self, cells: Tensor) -> Tensor:
        """From (T, N, V) order to (T, V, N) order, for all tables at once."""
        return cells.index_select(0, self._by_variable[0])

    def transpose_back(self, cells: Tensor) -> Tensor:
        return cells.index_select(0, self._by_variable[1])
