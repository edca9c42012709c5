import numpy as np
import pytest

from benchmark.data.suites import load_suite
from benchmark.datasets.rdata import CATALOGUE


@pytest.fixture(scope="module")
def rdata():
    return {table.name: table for table in load_suite("rdata").tables}


def test_35_credited_tables_from_many_fields(rdata):
    assert len(rdata) == len({entry["source"] for entry in CATALOGUE.values()}) == 35
    assert len({entry["field"] for entry in CATALOGUE.values()}) >= 20
    assert all(entry["credit"] for entry in CATALOGUE.values())


def test_every_table_is_standardised_and_no_feature_gives_its_target_away(rdata):
    for table in rdata.values():
        assert len(table.y) >= 100
        assert np.isfinite(table.X).all()
        np.testing.assert_allclose([table.y.mean(), table.y.std()], [0, 1], atol=1e-4)
        assert np.isin(table.X[:, ~table.numeric], [0, 1]).all()
        assert np.abs(table.y @ table.X[:, table.numeric] / len(table.y)).max() < 0.99


def test_penguins_match_their_published_description(rdata):
    penguins = rdata["penguin_body_mass"]
    assert len(penguins.y) == 342
    flippers = penguins.X[:, penguins.features.index("flipper_length_mm")]
    assert np.mean(flippers * penguins.y) == pytest.approx(0.871, abs=1e-3)
