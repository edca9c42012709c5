"""One line that says how a table was read."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from benchmark.data.table import Table


def describe_table(
    table: Table, left_out: Mapping[str, str] | None = None, skipped: Sequence[str] = ()
) -> str:
    """Name the target, the features, the categories and whatever was not used."""
    pairs = list(zip(table.features, table.numeric, strict=True))
    levels = Counter(feature.partition("=")[0] for feature, numeric in pairs if not numeric)
    lists = {
        "numeric": _first_few(feature for feature, numeric in pairs if numeric),
        "categories": _first_few(f"{name} ({count})" for name, count in levels.items()),
        "left out": ", ".join(f"{name} ({why})" for name, why in (left_out or {}).items()),
        "skipped": ", ".join(skipped),
    }
    parts = [f"{len(table.y):,} rows", f"target {table.target}"]
    parts += [f"{title}: {names}" for title, names in lists.items() if names]
    return f"{table.name}: " + "; ".join(parts)


def _first_few(names: Iterable[str], shown: int = 30) -> str:
    names = list(names)
    more = f" and {len(names) - shown} more" if len(names) > shown else ""
    return ", ".join(names[:shown]) + more
