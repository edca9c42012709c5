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


def p_values(first: Array, second: Array) -> Array:
    """For each row of (P, N) scores, two-sided. Ties are dropped; exact up to 50 pairs."""
    differences = np.where(np.isclose(first, second, rtol=TIE, atol=0), 0, first - second)
    # SciPy picks one method for a whole call, so rows with zeros or equal ranks go alone.
    regular = np.diff(np.sort(abs(differences)), prepend=0).all(1)
    result = np.ones(len(differences))
    if regular.any():
        result[regular] = scipy.stats.wilcoxon(differences[regular], axis=1).pvalue
    for row in np.flatnonzero(~regular & differences.any(1)):
        result[row] = scipy.stats.wilcoxon(differences[row, differences[row] != 0]).pvalue
    return result


def corrected(raw: pd.Series, correction: str) -> pd.Series:
    """Holm's step-down adjustment, or none."""
    if correction == "none":
        return raw
    rising = raw.sort_values()
    return (rising * np.arange(len(rising), 0, -1)).cummax().clip(upper=1).reindex(raw.index)


def fewest_pairs(comparisons: int, correction: str) -> int:
    """Below this many pairs no difference can reach the level, whatever the scores."""
    return math.floor(math.log2(2 * (comparisons if correction == "holm" else 1) / LEVEL)) + 1


def against_best(errors: pd.DataFrame, correction: str) -> pd.Series:
    """Each method's p-value against the one with the lowest mean; units in rows. The best has 1."""
    best = errors.mean().idxmin()
    others = errors.drop(columns=best)
    raw = pd.Series(p_values(others.to_numpy().T, errors[best].to_numpy()), others.columns)
    return corrected(raw, correction).reindex(errors.columns, fill_value=1.0)


def pairwise(errors: pd.DataFrame) -> pd.DataFrame:
    """Holm-corrected p-values for every pair of methods; units in rows."""
    values, count = errors.to_numpy().T, errors.shape[1]
    upper = np.triu_indices(count, 1)
    raw = pd.Series(p_values(values[upper[0]], values[upper[1]]))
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
