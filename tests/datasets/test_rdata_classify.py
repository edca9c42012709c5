import numpy as np
import pytest

from benchmark.data.describe import describe_table
from benchmark.data.suites import load_suite
from benchmark.datasets import rdata
from benchmark.datasets.rdata_classify import CATALOGUE


@pytest.fixture(scope="module")
def suite():
    return load_suite("rdata-classify")


def test_25_credited_tables_of_classes_that_rdata_does_not_use(suite):
    assert (suite.label, suite.kind) == ("rdata-classify (25 tables)", "classification")
    new = {e["source"] for e in CATALOGUE.values()} - {
        e["source"] for e in rdata.CATALOGUE.values()
    }
    assert len(new) == 25
    assert len({entry["field"] for entry in CATALOGUE.values() if entry["credit"]}) >= 20


def test_every_class_has_25_rows_and_no_feature_gives_one_away(suite):
    for table in suite.tables:
        sizes = np.bincount(table.y)
        assert 2 <= table.ways == len(sizes) == len(table.class_names) <= 5
        assert sizes.min() >= 25
        indicators = np.eye(table.ways)[table.y]
        assert np.abs(np.corrcoef(indicators.T, table.X.T)[: table.ways, table.ways :]).max() < 0.99


def test_the_biopsies_match_their_published_counts(suite):
    biopsies = next(table for table in suite.tables if table.name == "breast_biopsy")
    assert describe_table(biopsies).startswith("breast_biopsy: 569 rows; class y: B (357), M (212)")
