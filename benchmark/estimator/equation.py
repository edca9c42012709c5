"""A linear model of encoded features, in the target's units."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from benchmark.data.encoding import mean_and_scale
from benchmark.data.table import Array
from benchmark.estimator.solvers import Solver

MARGIN = 2.0  # standard deviations of the target that predictions may pass its range by


@dataclass(frozen=True)
class Equation:
    coef: Array  # (M + 1,), the intercept last
    penalties: Array  # (M,)
    bounds: tuple[float, float]

    @classmethod
    def fit(cls, solver: Solver, x: Array, y: Array) -> Self:
        scaled, mean, scale = with_mean_and_scale(y)
        line = solver.line(x, scaled)
        # A skewed feature can lie thousands of a few rows' deviations from them. The better the
        # line predicts rows that it has not seen, the further it may be followed.
        margin = MARGIN * scale / np.clip(line.unexplained, 1e-12, 1)
        bounds = (float(y.min() - margin), float(y.max() + margin))
        coef = line.coef * scale
        coef[-1] += mean
        return cls(coef, line.penalties, bounds)

    def predict(self, x: Array, *, clip: bool) -> Array:
        values = x @ self.coef[:-1] + self.coef[-1]
        return values.clip(*self.bounds) if clip else values


def with_mean_and_scale(y: Array) -> tuple[Array, float, float]:
    """The standardised target first. A constant one has scale 0, so it is predicted as it is."""
    mean, scale = mean_and_scale(y)
    return (y - mean) / scale, mean, 0.0 if np.isinf(scale) else scale
