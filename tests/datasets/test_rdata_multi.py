import numpy as np
import pytest

from benchmark.data.suites import load_suite
from benchmark.datasets import rdata
from benchmark.datasets.rdata_multi import CATALOGUE


@pytest.fixture(scope="module")
def suite():
    return load_suite("rdata-multi")


def test_25_credited_tables_that_rdata_does_not_use(suite):
    sources = {entry["source"] for entry in CATALOGUE.values()}
    assert (suite.label, suite.kind, len(sources)) == (
        "rdata-multi (25 tables)",
        "multi-target",
        25,
    )
    assert not sources & {entry["source"] for entry in rdata.CATALOGUE.values()}
    assert len({entry["field"] for entry in CATALOGUE.values() if entry["credit"]}) >= 20


def test_every_target_is_standardised_and_no_feature_gives_one_away(suite):
    for table in suite.tables:
        assert table.X.dtype == table.y.dtype == np.float32
        assert len(table.y) >= 50
        assert 2 <= table.outputs == len(table.target.split(", ")) <= 5
        y = table.y.astype(float)
        np.testing.assert_allclose(y.mean(0), 0, atol=1e-4)
        np.testing.assert_allclose(y.std(0), 1, atol=1e-4)
        # Race times follow distance at 0.990; a copy would reach 1.
        assert np.abs(np.corrcoef(y.T, table.X.T)[: table.outputs, table.outputs :]).max() < 0.995
