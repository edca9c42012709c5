"""One line that says how a table was read."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from benchmark.data.sources import Classes, Examples
from benchmark.data.table import Table, Task


def describe_table(
    table: Task, left_out: Mapping[str, str] | None = None, skipped: Sequence[str] = ()
) -> str:
    """Name the target, the features, the categories and whatever was not used."""
    if not isinstance(table, Table | Examples):
        return table.name
    pairs = list(zip(table.features, _numeric(table), strict=True))
    levels = Counter(feature.partition("=")[0] for feature, numeric in pairs if not numeric)
    lists = {
        "numeric": _first_few(feature for feature, numeric in pairs if numeric),
        "categories": _first_few(f"{name} ({count})" for name, count in levels.items()),
        "left out": ", ".join(f"{name} ({why})" for name, why in (left_out or {}).items()),
        "skipped": ", ".join(skipped),
    }
    parts = [f"{len(table.y):,} rows", _target(table)]
    parts += [f"{title}: {names}" for title, names in lists.items() if names]
    return f"{table.name}: " + "; ".join(parts)


def _target(table: Table | Examples) -> str:
    if isinstance(table, Classes):
        names = table.class_names or map(str, range(len(table.members)))
        sizes = (f"{name} ({len(rows):,})" for name, rows in zip(names, table.members, strict=True))
        return f"class {table.target}: {_first_few(sizes)}"
    return f"target{'s' if table.y.ndim > 1 else ''} {table.target}"


def _numeric(table: Table | Examples) -> list[bool]:
    if isinstance(table, Table):
        return list(table.numeric)
    # A numeric column may have "=" in its name too, but standardised values are not 0 and 1.
    return [
        "=" not in feature or not np.isin(table.X[:, index], (0, 1)).all()
        for index, feature in enumerate(table.features)
    ]


def _first_few(names: Iterable[str], shown: int = 30) -> str:
    names = list(names)
    more = f" and {len(names) - shown} more" if len(names) > shown else ""
    return ", ".join(names[:shown]) + more
