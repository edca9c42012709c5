import subprocess
import sys

import pytest
from typer.testing import CliRunner

from benchmark.cli.data import app
from benchmark.data.suites import load_suite
from benchmark.errors import BenchError


def test_listing_imports_no_suite_and_no_numerical_library():
    code = (
        "import sys; from benchmark.data.suites import list_suites\n"
        "assert list_suites()['rdata'].startswith('35 real tables')\n"
        "assert not {'numpy', 'pandas', 'benchmark.datasets.rdata'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("ctr32", "Unknown suite 'ctr32'. The nearest is 'ctr23'"),
        ("rdata_multi", "The nearest is 'rdata-multi'"),
        ("my/tables", "no file or folder my/tables"),
        ("openml:ctr", "number of an OpenML study"),
        (".", "has no CSV"),
    ],
)
def test_wrong_names_are_refused(tmp_path, monkeypatch, name, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(BenchError, match=message):
        load_suite(name)


def test_show_prints_each_tables_columns():
    lines = CliRunner().invoke(app, ["show", "Synthetic"]).output.splitlines()
    assert lines[0] == "synthetic (100 tables)"
    assert lines[1].startswith("task00: 100 rows; target y; numeric: x1, x2")


def test_show_gives_a_suite_without_tables_its_label():
    assert CliRunner().invoke(app, ["show", "sine"]).output == "sine (one output)\n"


def test_a_hyphenated_suite_is_found_by_fetch():
    result = CliRunner().invoke(app, ["fetch", "rdata-classify"])
    assert result.output == "rdata-classify needs no download.\n"
