import pytest
from sklearn.svm import SVR

from benchmark import BenchError
from benchmark.data.episodes import EpisodeRows
from benchmark.data.suites import load_suite
from benchmark.plugins.registry import Registry
from benchmark.plugins.sources import trace
from benchmark.plugins.spec import parse_spec, split_list


def test_commas_inside_brackets_do_not_split():
    first, second = map(
        parse_spec, split_list("OURS[width=64, lr=1e-3,x=(1,2),on=true,k=rbf], a.B")
    )
    assert first.parameters == {"width": 64, "lr": 0.001, "x": (1, 2), "on": True, "k": "rbf"}
    assert (first.name, second.name) == ("ours", "a.B")
    assert parse_spec(first.label) == first


@pytest.mark.parametrize("text", ["a[b=1", "a[b]", "a[b=1]c", "a[b=1,b=2]"])
def test_malformed_specs_are_refused(text):
    with pytest.raises(BenchError):
        [parse_spec(item) for item in split_list(text)]


def test_two_methods_cannot_share_a_name(bench):
    bench.plugin("Ridge")
    with pytest.raises(BenchError, match="Two methods are named 'ridge'"):
        Registry([bench.plugins])


def test_a_broken_plugin_breaks_only_itself(bench):
    bench.plugin("needy", header="import not_installed\n")
    bench.plugin("garbled", header="def (\n")
    bench.plugin("fatal", header="import os; os._exit(3)\n")
    assert "Broken" in bench("list", "--plugins", "plugins").stdout
    table = bench.run("needy,garbled,fatal,mean", status=1).stdout
    assert "needs the module 'not_installed'" in table
    assert "SyntaxError" in table
    assert "status 3" in table
    assert set(bench.scores()["method"]) == {"mean"}


def test_a_plugin_may_share_its_name_with_the_library_it_wraps(bench):
    bench.plugin("yaml", header="import yaml\n", extra="self.value_ = yaml.safe_load('0.0')")
    bench.run("yaml,zero")
    means = bench.scores().groupby("method")["value"].mean()
    assert means["yaml"] == pytest.approx(means["zero"])


def test_an_installed_package_adds_a_method_by_entry_point(bench):
    bench.plugin("packaged")
    site = bench.plugins.rename(bench.folder / "site")
    bench.plugins.mkdir()
    (site / "lab-1.dist-info").mkdir()
    (site / "lab-1.dist-info/METADATA").write_text("Name: lab\nVersion: 1\n")
    (site / "lab-1.dist-info/entry_points.txt").write_text(
        "[fewbench.methods]\nLab = packaged:Packaged\n"
    )
    bench.env["PYTHONPATH"] = str(site)
    assert "\nlab " in bench.run("lab").stdout


def test_a_scikit_learn_regressor_runs_by_import_path(bench):
    bench.run("sklearn.svm.SVR[C=3]", "--queries", "all")
    score = bench.scores().iloc[0]
    [table] = (t for t in load_suite(str(bench.tables)).tables if t.name == score["dataset"])
    support = EpisodeRows(table, 3, (0, 0)).support(0)
    errors = (SVR(C=3).fit(table.X[support], table.y[support]).predict(table.X) - table.y) ** 2
    assert score["value"] == pytest.approx(
        (errors.sum() - errors[support].sum()) / (len(errors) - 3)
    )


FEATURES = """
from __future__ import annotations
import enum, joblib, numpy as np
from pathlib import Path
from benchmark import Method

class Sign(enum.Enum):
    plus, minus = "plus", "minus"

def read(file):
    return float(file.read_text())

class Rich(Method):
    def __init__(self, *, sign: Sign = Sign.plus, file: Path = Path("value.txt")):
        self.sign, self.file = sign, file

    def fit_support(self, X, y):
        [self.value] = joblib.Parallel(2)([joblib.delayed(read)(self.file)])

    def predict(self, X):
        return np.full(len(X), self.value if self.sign is Sign.minus else 0.0)
"""


def test_a_plugin_may_use_its_own_types_files_and_processes(bench):
    (bench.plugins / "rich.py").write_text(FEATURES)
    for value in (10, 20):
        (bench.folder / "value.txt").write_text(str(value))
        bench.run("rich[sign=minus]", "--splits", "1")
        assert bench.scores()["value"].mean() == pytest.approx(value**2, rel=0.1)


def test_names_reached_as_attributes_of_the_package_are_traced(bench):
    (bench.plugins / "own.py").write_text("import benchmark\nclass Own(benchmark.MetaLearner): ...")
    sources = trace(Registry([bench.plugins]).plugins["own"])
    assert "benchmark.training.loop" in sources.project
    assert "lightning" in sources.libraries
    assert "torch" not in trace(Registry().plugins["ridge"]).libraries
