"""Recognising a table under any name, with any target, units, or order of rows and columns."""

import numpy as np

from benchmark.data.table import Table


def fingerprints(table: Table) -> set[str]:
    """The row count and three moments of each column that is irregular enough to be telling."""
    found = set()
    for column in [*table.X.T[table.numeric], table.y]:
        z = column.astype(float)
        skew = (z * z * z).mean()
        if abs(skew) > 0.02 and len(np.unique(z[:2000])) >= 12:
            found.add(f"{len(z)}:{np.abs(z).mean():.4f}:{skew:.3g}:{np.square(z * z).mean():.4g}")
    return found
