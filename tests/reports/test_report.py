import csv
import re
import shutil
import subprocess
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata

from benchmark.reports.figures import unseparated_groups
from benchmark.reports.merge import merge
from benchmark.reports.text import as_text
from benchmark.runner.store import Store

NAMES = ["<b>a_1 & 50%", "=1+1", r"[x] $\frac$ #|*~^{"]


class Cells(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.texts = set(), set()
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        assert all(value.startswith("data:") for key, value in attributes if key in ("src", "href"))

    def handle_data(self, data):
        self.texts.add(data)


def test_names_stay_text_in_every_format(bench):
    suite = bench.folder / "odd"
    suite.mkdir()
    for name, file in zip(NAMES, bench.tables.iterdir(), strict=False):
        shutil.copy(file, suite / f"{name}.parquet")
    (bench.folder / "odd.yaml").write_text("variants: {'=1+1': mean, '<b>a_1 & 50%</b>': zero}")
    bench.run("=1+1,<b>a_1 & 50%</b>", "--suite", suite, "--config", "odd.yaml")
    bench("report", "--out", "out")
    report = bench.folder / "out/report"

    page = Cells((report / "report.html").read_text())
    assert page.texts >= {*NAMES, "<b>a_1 & 50%</b>"}
    assert "b" not in page.tags
    header, *rows = csv.reader((report / "tables/datasets-3.csv").read_text().splitlines())
    assert header[1] == "'=1+1"
    assert {row[0] for row in rows} == {NAMES[0], "'=1+1", NAMES[2]}
    markdown = (report / "tables/datasets-3.md").read_text()
    assert r"&lt;b&gt;a\_1 &amp; 50%" in markdown
    assert {len(re.findall(r"(?<!\\)\|", line)) for line in markdown.splitlines()} == {0, 4}
    if not shutil.which("pdflatex"):
        pytest.skip("the LaTeX check needs pdflatex")
    subprocess.run(
        ["pdflatex", "-halt-on-error", "report.tex"],
        cwd=report,
        check=True,
        stdin=subprocess.DEVNULL,
    )


def test_runs_merge_only_where_their_episodes_are_the_same(bench):
    bench.run("mean,zero", "--splits", "5", "--out", "first")
    bench.run("scaled", "--splits", "5", "--seed", "1", "--out", "first")
    bench.run("ridge", "--splits", "5")
    result = bench("report", "--out", "out", "--out", "first", "--archive", "scores.tar.xz")
    assert "seed 1, not 0" in result.stderr
    assert re.findall(r"^(\w+) +\S*\d\.", result.stdout, re.M) == ["ridge", "mean", "zero"]

    ranks = pd.read_csv(bench.folder / "out/report/tables/ranks-3.csv", index_col=0)
    bench.run("mean,zero,ridge", "--splits", "5")
    errors = bench.scores().pivot_table("value", "dataset", "method")
    np.testing.assert_allclose(ranks["Mean rank"][errors.columns], rankdata(errors, axis=1).mean(0))
    gap, low, high = (ranks.iloc[:, column] for column in (2, 3, 4))
    np.testing.assert_allclose(gap[errors.columns], errors.mean() - errors.mean().min())
    assert ((low <= gap) & (gap <= high)).all()
    assert bench("report", "--out", "scores.tar.xz").stdout == result.stdout


def test_bars_join_only_methods_that_no_test_separates():
    separated = np.zeros((5, 5), bool)
    separated[[0, 0, 0, 1, 2, 3], [2, 3, 4, 4, 4, 4]] = True
    assert list(unseparated_groups(separated)) == [(0, 1), (1, 3)]


def test_a_report_hides_neither_a_failure_nor_another_config(bench):
    bench.plugin("mine")
    bench.run("mine,zero", "--config", "quick")
    bench.plugin("mine", extra="raise ValueError")
    bench.run("mine,mean", status=1)
    table = as_text(merge([Store(bench.folder / "out")])[0])
    assert re.search(r"^mine +failed$", table, re.M)
    assert re.search(r"From a config with name quick.*: zero", table)
    bench.run("mean")
    results, [note] = merge([Store(bench.folder / "out")])
    assert results.methods == ["mean", "zero"]
    assert note.startswith("Not merged: mine failed in 3 of 3 cells")
