"""Dividing tables into meta-training, meta-validation and meta-test sets."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from benchmark.data.sources import Examples
from benchmark.data.table import Array, SeededSuite, Suite, Table, Task, digest_of
from benchmark.errors import BenchError, unknown
from benchmark.storage import seed_of

Family = list[Task]
DECIMALS = 4  # of standardised values; the order of the rows can change later ones
TELLING_GAPS = 10  # different distances between a target's neighbouring values


@dataclass(frozen=True)
class Split:
    index: int
    train: tuple[Task, ...]
    validation: tuple[Task, ...]
    test: tuple[Task, ...]


def values_mark(X: Array, y: Array) -> str:
    """The same for a copy with its rows and columns in any order, and mostly with other features.

    Measured targets identify a table by themselves. Classes, ratings and ranks can agree by chance.
    """
    rows = y.reshape(len(y), -1).sum(1, dtype=float)
    if len(np.unique(np.diff(np.unique(rows)).round(DECIMALS))) < TELLING_GAPS:
        rows += np.pi * X.sum(1, dtype=float)
    return digest_of(np.sort(rows).round(DECIMALS) + 0.0)  # the sum turns -0.0 into 0.0


def marks(table: Task) -> set[str]:
    """Two tables that share a mark are the same data: copies, other rows of it, or siblings."""
    family = {f"family {table.family}"} if table.family else set()
    values = {values_mark(table.X, table.y)} if isinstance(table, Table | Examples) else set()
    return {table.digest, f"{table.name}: {table.target}".lower(), *family, *values}


def without(tables: Iterable[Task], others: Iterable[Task]) -> list[Task]:
    taken = {mark for table in others for mark in marks(table)}
    return [table for table in tables if not marks(table) & taken]


def families(tables: Sequence[Task], together: Sequence[Sequence[str]] = ()) -> list[Family]:
    """Groups of tables that must stay on one side of a split."""
    groups: list[Family] = []
    holder: dict[str, Family] = {}

    @cache
    def all_marks(table: Task) -> set[str]:
        return marks(table) | {repr(names) for names in together if table.name in names}

    for table in sorted(tables, key=lambda table: table.name):
        group = [table]
        for mark in sorted(all_marks(table) & holder.keys()):
            group += holder[mark]
            holder[mark].clear()
        holder.update({mark: group for member in group for mark in all_marks(member)})
        groups.append(group)
    return [group for group in groups if group]


def take(groups: list[Family], count: float, spare: int) -> tuple[list[Family], list[Family]]:
    """The first families, of about `count` tables, leaving `spare` families if there are enough."""
    sizes = np.cumsum([len(group) for group in groups])
    cut = max(1, min(int(np.searchsorted(sizes, round(count))) + 1, len(groups) - spare))
    return groups[:cut], groups[cut:]


def members(groups: Iterable[Family]) -> tuple[Task, ...]:
    return tuple(sorted((table for group in groups for table in group), key=lambda t: t.name))


def shuffled(groups: list[Family], *seed: int | str) -> list[Family]:
    return [groups[i] for i in np.random.default_rng(seed_of(*seed)).permutation(len(groups))]


def draw_splits(
    suite: Suite, count: int, seed: int, together: Sequence[Sequence[str]] = ()
) -> list[Split]:
    """Each split tests the tables tested least so far, so asking for more extends the list."""
    groups = families(suite.tables, together)
    validation_size, test_size = (share * len(suite.tables) for share in suite.shares)
    tested = {group[0]: 0 for group in groups}
    splits = []
    for index in range(count):
        order = sorted(shuffled(groups, seed, index, "test"), key=lambda group: tested[group[0]])
        test, rest = take(order, test_size, spare=2)
        validation, train = take(shuffled(rest, seed, index), validation_size, spare=1)
        tested.update({group[0]: tested[group[0]] + 1 for group in test})
        splits.append(Split(index, members(train), members(validation), members(test)))
    return splits


def transfer_splits(
    source: Suite, suite: Suite, count: int, seed: int, together: Sequence[Sequence[str]] = ()
) -> list[Split]:
    """Meta-train on the tables of `source` that have no relative in `suite`; test all of it."""
    tested = set(suite.tables)
    related = families([*source.tables, *suite.tables], together)
    groups = [group for group in related if tested.isdisjoint(group)]
    size = len(members(groups)) * source.shares[0] / (1 - source.shares[1])
    splits = []
    for index in range(count):
        validation, train = take(shuffled(groups, seed, index), size, spare=1)
        splits.append(Split(index, members(train), members(validation), suite.tables))
    return splits


def seeded_splits(suite: SeededSuite, count: int, ways: int | None) -> list[Split]:
    return [Split(index, *map(tuple, suite.sides(index, ways))) for index in range(count)]


def given_splits(
    suite: Suite,
    listed: Sequence[Mapping[str, Sequence[str]]],
    together: Sequence[Sequence[str]] = (),
) -> list[Split]:
    """Splits written by hand, refused if they leak."""
    groups = families(suite.tables, together)
    splits = []
    for index, names in enumerate(listed):
        sides = {side: named(suite.tables, names[side]) for side in ("train", "validation", "test")}
        for group in groups:
            found = {side: t.name for side, tables in sides.items() for t in tables if t in group}
            if len(found) > 1:
                places = " and ".join(f"{name!r} in {side}" for side, name in found.items())
                raise BenchError(f"Split {index} has {places}; they must stay on one side.")
        splits.append(Split(index, **sides))
    return splits


def named(tables: Sequence[Task], names: Sequence[str]) -> tuple[Task, ...]:
    by_name = {table.name: table for table in tables}
    for name in names:
        if name not in by_name:
            raise unknown("table", name, by_name)
    return tuple(by_name[name] for name in sorted(set(names)))
