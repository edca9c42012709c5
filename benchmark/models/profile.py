"""What a table's features say about themselves, without any target."""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor

SHAPE_STATISTICS = 5
CONSTANT = 1e-5  # a smaller spread is rounding, as features arrive standardised or one-hot


@dataclass(frozen=True)
class Profile:
    """The features of T tasks. T is 1 when the tasks share a table.

    A constant feature has an `inverse_scale` of 0 and changes no answer, so zeros can pad a batch.
    """

    centre: Tensor  # (T, M)
    inverse_scale: Tensor  # (T, M)
    correlation: Tensor  # (T, M, M)
    shape: Tensor  # (T, M, SHAPE_STATISTICS)
    doubt: float = 0.0  # how unreliable the centre and scale are: 0 if they are the table's own

    @classmethod
    def of_sample(cls, x: Tensor) -> Self:
        """From the rows (T, U, M), however few, when nothing else is known of the table."""
        rows = x.shape[1]
        centre = x.mean(1)
        scale = (x - centre[:, None]).square().mean(1).sqrt()
        inverse_scale = (scale > CONSTANT) / scale.clamp(min=CONSTANT)
        z = (x - centre[:, None]) * inverse_scale[:, None]
        squares = z.square()
        distinct = 1 + (z.sort(1).values.diff(dim=1) > 1e-6).sum(1)
        shape = [
            (squares * z).mean(1).asinh(),  # skew
            squares.square().mean(1).clamp(1, 2000).log() - 1,  # kurtosis
            3 * z.abs().mean(1) - 2,
            (distinct == 2).to(x.dtype),
            2 / distinct.sqrt(),
        ]
        doubt = 2 / min(rows, 256) ** 0.5
        return cls(centre, inverse_scale, z.mT @ z / rows, torch.stack(shape, -1), doubt)

    @classmethod
    def of_table(cls, x: Tensor) -> Self:
        """From rows (T, U, M) of a table whose numeric features are already standardised."""
        sample, one_hot = cls.of_sample(x), is_one_hot(x)
        inverse_scale = sample.inverse_scale.where(one_hot, sample.inverse_scale.sign())
        return cls(sample.centre * one_hot, inverse_scale, sample.correlation, sample.shape)

    @classmethod
    def blind(cls, x: Tensor) -> Self:
        """From the support rows (T, N, M) of such a table, taking features to be uncorrelated."""
        seen = (x != 0).any(1).to(x.dtype)
        shape = is_one_hot(x)[..., None].expand(-1, -1, SHAPE_STATISTICS).to(x.dtype)
        return cls(torch.zeros_like(seen), seen, torch.diag_embed(seen), shape)

    def standardise(self, x: Tensor) -> Tensor:
        return (x - self.centre[:, None]) * self.inverse_scale[:, None]

    def in_input_units(self, coef: Tensor) -> Tensor:
        """Turn coefficients (T, M + 1) of standardised features into those of the given ones."""
        slopes = coef[:, :-1] * self.inverse_scale
        return torch.cat([slopes, coef[:, -1:] - (slopes * self.centre).sum(1, keepdim=True)], 1)


def is_one_hot(x: Tensor) -> Tensor:
    return ((x == 0) | (x == 1)).all(1)
