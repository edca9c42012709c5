import re
import shutil

import numpy as np
import pandas as pd
import pytest
from scipy.stats import wilcoxon
from sklearn.linear_model import RidgeCV

import benchmark
from benchmark.data.suites import load_suite
from benchmark.training.saved import load_model

TINY = "ours[steps=6,width=8,check_every=3]"


def test_the_table_agrees_with_the_scores(bench):
    bench.plugin("off", prediction="np.full(len(X), 5.0)")
    table = bench.run("scaled,ridge,off", "--splits", "10", "--shots", "3,10").stdout
    scores = bench.scores()
    assert len(scores) == 3 * 10 * 2 * 2 * 2
    errors = scores[scores["shots"] == 10].pivot_table("value", "dataset", "method")
    best = errors.mean().idxmin()
    for method, column in errors.items():
        entry = f"{column.mean():.3f} ± {column.sem():.3f}"
        bold = method == best or wilcoxon(column, errors[best]).pvalue >= 0.05
        assert re.search(
            rf"^{method} .* {re.escape(f'**{entry}**' if bold else entry)}$", table, re.M
        )
    assert "linear (10 tables); target scale: table; config default" in table
    assert "Wilcoxon signed-rank, paired by table, Holm-corrected" in table


def test_too_few_pairs_are_not_tested(bench):
    table = bench.run("mean,zero", "--splits", "1").stdout
    assert "Too few pairs to test" in table
    assert "**" not in table


def test_workers_company_and_interface_change_no_score(bench):
    bench.plugin("dice", extra="self.value_ += np.random.normal(); X[:] = 0; y[:] = 0")
    bench.run(f"dice,{TINY},ridge")
    frame = benchmark.run(
        ["ridge", "mean", TINY, "dice"],
        suite=bench.tables,
        plugins=bench.plugins,
        shots=[3],
        splits=3,
        episodes=2,
        jobs=2,
        tracking=False,
        out=bench.folder / "two",
    )
    two = bench.scores("two")
    pd.testing.assert_frame_equal(
        frame.sort_values(list(frame.columns[:7]), ignore_index=True), two
    )
    pd.testing.assert_frame_equal(
        two[two["method"] != "mean"].reset_index(drop=True), bench.scores(), check_exact=True
    )


def test_a_plugin_that_patches_a_library_changes_no_other_method(bench):
    patch = "from sklearn.linear_model import Ridge\nRidge.predict = lambda self, X: 0 * X[:, 0]\n"
    bench.plugin("meddler", header=patch)
    others = "sklearn.linear_model.Ridge,sklearn.svm.SVR"
    bench.run(f"meddler,{others}")
    bench.run(others, "--out", "alone")
    together = bench.scores().query("method != 'meddler'").reset_index(drop=True)
    pd.testing.assert_frame_equal(together, bench.scores("alone"), check_exact=True)


@pytest.mark.parametrize("scale", ["table", "support"])
def test_exported_episodes_reproduce_the_scores(bench, scale):
    bench.run(
        f"ridge,{TINY}", "--queries", "all", "--target-scale", scale, "--splits", "1", "--export"
    )
    tables = {table.name: table for table in load_suite(str(bench.tables)).tables}
    [saved] = (bench.folder / "out/export/models").iterdir()
    episodes = pd.read_parquet(bench.folder / "out/export/episodes.parquet").merge(bench.scores())
    assert len(episodes) == 8
    for episode in episodes.itertuples():
        X, y = (a.astype(float) for a in (tables[episode.dataset].X, tables[episode.dataset].y))
        support, query = episode.support_rows, episode.query_rows
        assert sorted([*support, *query]) == list(range(len(y)))
        centre, spread = (y[support].mean(), y[support].std()) if scale == "support" else (0, 1)
        fit = RidgeCV().fit if episode.method == "ridge" else load_model(saved).fit_support
        expected = (
            fit(X[support], (y[support] - centre) / spread).predict(X[query]) * spread + centre
        )
        np.testing.assert_allclose(episode.predictions, expected, atol=1e-5)
        np.testing.assert_allclose(
            X[query] @ episode.coef[:-1] + episode.coef[-1], expected, atol=1e-5
        )
        assert episode.value == pytest.approx(np.mean((expected - y[query]) ** 2), rel=1e-4)


SPY = """
from benchmark import Method

class Spy(Method):
    def meta_fit(self, train, validation):
        self.seen = [table.X.copy() for table in [*train, *validation]]
        for table in train:
            table.y[:] = 1e6

    def fit_support(self, X, y):
        assert not any(X[0, 0] in seen for seen in self.seen), "a meta-test table leaked"

    def predict(self, X):
        return 0 * X[:, 0] + self.setting.seed % 7 / 1e3
"""


def test_a_meta_learner_sees_no_test_table_and_spoils_none(bench):
    (bench.plugins / "spy.py").write_text(SPY)
    bench.run("spy,zero")
    first = bench.scores()
    assert first["value"].max() < 2
    bench.run("spy,zero", "--train-seed", "1")
    same = (first["value"] == bench.scores()["value"]).groupby(first["method"]).all()
    assert same.to_dict() == {"spy": False, "zero": True}


def test_another_training_suite_and_hand_written_splits(bench):
    (bench.plugins / "spy.py").write_text(SPY)
    one = bench.folder / "one"
    one.mkdir()
    shutil.copy(bench.tables / "t4.parquet", one)
    assert "Too few tables" in bench.run("spy", "--suite", one, status=2).stderr
    bench.run("spy,ridge", "--suite", one, "--train-suite", bench.tables)
    assert set(bench.scores()["dataset"]) == {"t4"}
    (bench.folder / "splits.yaml").write_text("- {train: [t0], validation: [t1], test: [t7, t8]}")
    bench.run("spy", "--splits", "splits.yaml")
    assert set(bench.scores()["dataset"]) == {"t7", "t8"}


@pytest.mark.parametrize(
    ("methods", "flags", "message"),
    [
        ("rigde", [], "nearest is 'ridge'"),
        ("ridge[alpha=1]", [], "nearest is 'alphas'"),
        ("ridge[alphas=-1]", [], "greater than 0"),
        ("sklearn.svm.SVR[C=-3]", [], "'C' parameter"),
        ("tabpfn.TabPFNRegressor", [], "needs the module 'tabpfn'"),
        ("mean", ["--suite", "rdta"], "nearest is 'rdata'"),
        ("mean", ["--config", "quik"], "nearest is 'quick'"),
        ("mean", ["--shots", "100"], "no query rows"),
        ("pretrained", ["--suite", "sine"], "reads unlabelled rows"),
        ("mean", ["--jobs", "0"], "Bad jobs"),
    ],
)
def test_bad_input_is_refused_before_any_work(bench, methods, flags, message):
    result = bench.run(methods, *flags, status=2)
    assert message in result.stderr
    assert len(result.stderr.splitlines()) == 1
    assert not (bench.folder / "out").exists()
