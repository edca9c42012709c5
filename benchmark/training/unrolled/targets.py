"""Which of a table's columns can stand in for its target."""

import re

import numpy as np

from benchmark.data.table import Array

#: Columns that order or label the rows, and that nobody predicts.
BOOKKEEPING = re.compile(r"(?i)(^|[\W_])(id|year|yr|date|month|day|time|code|week|age)$|^(id|year)")


def target_weight(name: str, values: Array) -> float:
    """From 0, for an identifier, a design's level or a near-constant, to 1 for a measurement."""
    counts = np.unique(values, return_counts=True)[1]
    sorts_rows = (np.diff(values) >= 0).mean() > 0.97
    balanced = len(counts) < len(values) / 3 and counts.std() < 0.15 * counts.mean()
    imputed = (values == 0).mean() > 0.2  # gaps hold the mean
    if len(counts) < 6 or counts.max() > 0.8 * len(values) or sorts_rows or balanced or imputed:
        return 0.0
    return 0.0 if BOOKKEEPING.search(name) else min(1.0, len(counts) / 30)
