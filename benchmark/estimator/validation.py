"""Whether a fit predicts rows that it has not seen better than their mean does."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import stdtrit

from benchmark.estimator.equation import Equation, standardise_target
from benchmark.estimator.regressor import FewShotRegressor

#: Past either limit, leaving out one row at a time is slow, and FOLDS groups are left out.
MOST_ROWS, MOST_CELLS, FOLDS = 250, 30_000, 10
CHANCE = 0.05


@dataclass(frozen=True)
class Validation:
    method: str
    error: float  # root mean squared, in the target's units
    error_of_mean: float
    beyond_chance: bool  # by a one-sided paired t test of the squared errors

    @classmethod
    def of(cls, fitted: FewShotRegressor) -> Self:
        """Each fit is made anew. It sees the features of rows left out, as of blank rows."""
        x, (y, _, scale) = fitted.x_, standardise_target(fitted.y_)
        rows = len(y)
        folds = rows if rows <= MOST_ROWS and x.size <= MOST_CELLS else min(rows, FOLDS)
        errors = np.empty((2, rows))
        for fold in range(folds):
            held = np.arange(rows) % folds == fold
            equation = Equation.fit(fitted.solver_, x[~held], y[~held])
            errors[0, held] = (equation.predict(x[held], clip=fitted.clip) - y[held]) ** 2
            errors[1, held] = (y[~held].mean() - y[held]) ** 2
        gains = errors[1] - errors[0]
        threshold = stdtrit(rows - 1, 1 - CHANCE) * gains.std(ddof=1) / rows**0.5
        error, error_of_mean = np.sqrt(errors.mean(1)) * scale
        method = "Leave-one-out" if folds == rows else f"{folds}-fold cross-validation"
        return cls(method, error, error_of_mean, bool(gains.mean() > threshold))

    @property
    def verdict(self) -> str:
        if self.error >= 0.99 * self.error_of_mean:
            return "These rows support nothing better than the plain mean: use that instead."
        gain = f"The equation's error is {1 - self.error / self.error_of_mean:.0%} below the mean's"
        if self.beyond_chance:
            return f"{gain}."
        return (
            f"{gain}, but that could be chance: "
            "these rows support nothing reliably better than the plain mean."
        )
