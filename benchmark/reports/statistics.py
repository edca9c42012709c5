"""Means, standard errors and Wilcoxon signed-rank tests, all over the same paired units."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy  # loads scipy.stats, which takes a second, on first use

from benchmark.data.table import Array

LEVEL = 0.05
RESAMPLES = 4000
TIE = 1e-9  # relative; two ways to compute one model differ by rounding


@dataclass(frozen=True)
class Summary:
    mean: float
    standard_error: float  # NaN for a single unit


def summarise(values: pd.Series) -> Summary:
    return Summary(float(values.mean()), float(values.sem()))


def p_value(first: Array, second: Array) -> float:
    """Two-sided. Tied pairs are dropped, and the test is exact up to 50 pairs."""
    differences = (first - second)[~np.isclose(first, second, rtol=TIE, atol=0)]
    return float(scipy.stats.wilcoxon(differences).pvalue) if len(differences) else 1.0


def corrected(p_values: pd.Series, correction: str) -> pd.Series:
    """Holm's step-down adjustment, or none."""
    if correction == "none":
        return p_values
    rising = p_values.sort_values()
    return (rising * np.arange(len(rising), 0, -1)).cummax().clip(upper=1).reindex(p_values.index)


def fewest_pairs(comparisons: int, correction: str) -> int:
    """Below this many pairs no difference can reach the level, whatever the scores."""
    return math.floor(math.log2(2 * (comparisons if correction == "holm" else 1) / LEVEL)) + 1


def against_best(errors: pd.DataFrame, correction: str) -> pd.Series:
    """Each method's p-value against the one with the lowest mean; units in rows. The best has 1."""
    best = errors.mean().idxmin()
    others = errors.drop(columns=best)
    raw = {
        name: p_value(column.to_numpy(), errors[best].to_numpy()) for name, column in others.items()
    }
    return corrected(pd.Series(raw, dtype=float), correction).reindex(
        errors.columns, fill_value=1.0
    )


def pairwise(errors: pd.DataFrame) -> pd.DataFrame:
    """Holm-corrected p-values for every pair of methods; units in rows."""
    values, count = errors.to_numpy().T, errors.shape[1]
    upper = np.triu_indices(count, 1)
    raw = pd.Series(
        [p_value(values[i], values[j]) for i, j in zip(*upper, strict=True)], dtype=float
    )
    matrix = np.ones((count, count))
    matrix[upper] = matrix.T[upper] = corrected(raw, "holm")
    return pd.DataFrame(matrix, errors.columns, errors.columns)


def bootstrap_interval(values: Array) -> tuple[float, float]:
    """A seeded 95% percentile interval for the mean; NaN for a single unit."""
    if len(values) < 2:
        return math.nan, math.nan
    result = scipy.stats.bootstrap(
        (values,), np.mean, n_resamples=RESAMPLES, method="percentile", rng=0
    )
    return float(result.confidence_interval.low), float(result.confidence_interval.high)
