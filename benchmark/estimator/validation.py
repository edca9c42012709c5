"""Whether a fit predicts rows that it has not seen better than their mean or commonest class.

Each fit is made anew. It sees the features of the rows left out, as it does those of blank rows.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr, stdtrit

from benchmark.data.table import Array
from benchmark.estimator.classifier import FewShotClassifier, log_odds
from benchmark.estimator.equation import Equation, with_mean_and_scale
from benchmark.estimator.regressor import FewShotRegressor

#: Past either limit, leaving out one row at a time is slow, and FOLDS groups are left out.
MOST_FITS, MOST_CELLS, FOLDS = 250, 30_000, 10
CHANCE = 0.05


@dataclass(frozen=True)
class Validation:
    folds: list[Array]
    measure: str
    error: float
    baseline: str
    baseline_error: float
    beyond_chance: bool

    @property
    def verdict(self) -> str:
        if self.error >= 0.99 * self.baseline_error:
            return f"These rows support nothing better than {self.baseline}: use that instead."
        gain = f"The equation's error is {1 - self.error / self.baseline_error:.0%} lower"
        if self.beyond_chance:
            return f"{gain}."
        return (
            f"{gain}, but that could be chance: "
            f"these rows support nothing reliably better than {self.baseline}."
        )

    def __str__(self) -> str:
        count = len(self.folds)
        method = (
            "Leave-one-out" if count == len(self.folds[0]) else f"{count}-fold cross-validation"
        )
        return (
            f"{method} error ({self.measure}): {self.error:.4g}; "
            f"that of {self.baseline}: {self.baseline_error:.4g}.\n{self.verdict}\n"
        )


def folds_of(x: Array, fits_each: int = 1) -> list[Array]:
    """A mask of the rows that each fold leaves out."""
    rows = len(x)
    count = rows if rows * fits_each <= MOST_FITS and x.size <= MOST_CELLS else min(rows, FOLDS)
    return [np.arange(rows) % count == fold for fold in range(count)]


def validate_numbers(fitted: FewShotRegressor) -> Validation:
    """For one target. Chance is judged by a one-sided paired t test of the squared errors."""
    x, (y, _, scale) = fitted.x_, with_mean_and_scale(fitted.y_[:, 0])
    folds, errors = folds_of(x), np.empty((2, len(y)))
    for held in folds:
        equation = Equation.fit(fitted.solver_, x[~held], y[~held])
        errors[0, held] = (equation.predict(x[held], clip=fitted.clip) - y[held]) ** 2
        errors[1, held] = (y[~held].mean() - y[held]) ** 2
    gains = errors[1] - errors[0]
    threshold = stdtrit(len(y) - 1, 1 - CHANCE) * gains.std(ddof=1) / len(y) ** 0.5
    error, of_mean = np.sqrt(errors.mean(1)) * scale
    beyond_chance = bool(gains.mean() > threshold)
    return Validation(folds, "root mean square", error, "the plain mean", of_mean, beyond_chance)


def validate_classes(fitted: FewShotClassifier) -> Validation:
    """Chance is judged by a one-sided binomial test."""
    x, y = fitted.x_, fitted.y_
    folds, wrong = folds_of(x, len(fitted.coef_)), 0
    for held in folds:
        coef, _ = fitted.solver_.fit(x[~held], y[~held])
        wrong += int((log_odds(x[held], coef).argmax(1) != y[held]).sum())
    # Over all rows: with balanced classes, the commonest among the others is always wrong.
    baseline = 1 - np.bincount(y).max() / len(y)
    beyond_chance = bool(bdtr(wrong, len(y), baseline) < CHANCE)
    error = wrong / len(y)
    return Validation(folds, "share wrong", error, "the commonest class", baseline, beyond_chance)
