from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from benchmark import BenchError
from benchmark.data.splits import draw_splits, families, given_splits, transfer_splits
from benchmark.data.table import Suite
from benchmark.plugins.contract import made_up_table


def suite_of(count, first=0):
    return Suite("made", tuple(made_up_table(first + seed, 2) for seed in range(count)))


def sides(split):
    return [{table.name for table in side} for side in (split.train, split.validation, split.test)]


@pytest.mark.parametrize(
    ("count", "sizes"), [(35, [21, 7, 7]), (31, [19, 6, 6]), (3, [1, 1, 1]), (1, [0, 0, 1])]
)
def test_splits_partition_the_tables_and_test_each_equally_often(count, sizes):
    splits = draw_splits(suite_of(count), 20, seed=0)
    for split in splits:
        assert [len(side) for side in sides(split)] == sizes
        assert len(set().union(*sides(split))) == count
    tested = Counter(table for split in splits for table in split.test)
    assert len(tested) == count
    assert max(tested.values()) - min(tested.values()) <= 1


def test_more_splits_extend_the_list_and_the_seed_changes_it():
    suite = suite_of(35)
    assert draw_splits(suite, 20, 0)[:5] == draw_splits(suite, 5, 0) != draw_splits(suite, 5, 1)


def test_siblings_families_and_copies_stay_on_one_side():
    tables = list(suite_of(12).tables)
    tables[0], tables[1] = (replace(table, family="wine") for table in tables[:2])
    tables.append(replace(tables[2], name="copy"))
    together = [["table1", "table4"]]
    for split in draw_splits(Suite("made", tuple(tables)), 30, 0, together):
        for group in ({"table0", "table1", "table4"}, {"table2", "copy"}):
            assert any(group <= side for side in sides(split))


def test_a_copy_is_known_in_any_order_but_alike_targets_alone_are_no_copy():
    measured, *others = suite_of(3).tables
    rated, alike = (replace(table, y=np.arange(60, dtype=np.float32) % 5) for table in others)
    copies = [
        replace(measured, name="fewer columns", X=measured.X[::-1, :1], y=measured.y[::-1]),
        replace(rated, name="reversed", X=rated.X[::-1, ::-1], y=rated.y[::-1]),
    ]
    groups = families([measured, rated, alike, *copies])
    assert sorted(sorted(table.name for table in group) for group in groups) == [
        ["fewer columns", "table0"],
        ["reversed", "table1"],
        ["table2"],
    ]


def test_a_training_suite_loses_the_tables_that_are_tested():
    [split] = transfer_splits(suite_of(8), suite_of(4, first=6), 1, 0)
    train, validation, test = sides(split)
    assert train | validation == {f"table{i}" for i in range(6)}
    assert test == {f"table{i}" for i in range(6, 10)}


@pytest.mark.parametrize(
    ("test", "message"), [("table0", "must stay on one side"), ("tabel2", "nearest is 'table2'")]
)
def test_bad_hand_written_splits_are_refused(test, message):
    with pytest.raises(BenchError, match=message):
        given_splits(suite_of(3), [{"train": ["table0"], "validation": [], "test": [test]}])
