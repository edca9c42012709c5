import runpy
from pathlib import Path

import numpy as np
import pytest

from benchmark.reports.paper_figures import paper_figures

UPDATE = runpy.run_path(str(Path(__file__).parents[1] / "results/update.py"))


@pytest.mark.parametrize("page", UPDATE["PAGES"], ids=lambda page: page.parent.name)
def test_published_tables_are_rebuilt_from_the_stored_scores(page):
    text = page.read_text(encoding="utf-8")
    emptied = UPDATE["BLOCK"].sub(r"\1\5", text)
    assert emptied != text
    assert UPDATE["filled"](emptied) == text


def test_figure_3_marks_the_true_features_and_shows_small_weights():
    figure = dict(paper_figures(UPDATE["load"]("synthetic")))["weights-5"]
    for row, true_features in zip(np.reshape(figure.axes, (2, 4)), (1, 3), strict=True):
        matters = [bar.get_height() != 0 for bar in row[0].patches]
        assert sum(matters) == true_features
        marked = row[0].patches[matters.index(True)].get_facecolor()
        for axes in row:
            assert [bar.get_facecolor() == marked for bar in axes.patches] == matters
        assert [axes.get_yscale() for axes in row] == ["linear", "log", "linear", "linear"]


def test_figure_4_plots_the_mean_over_tables_at_each_count():
    results = UPDATE["load"]("train-tables")
    scores = results.scores.query("shots == 5 and metric == 'mse'")
    by_table = scores.groupby(["method", "dataset"], observed=True)["value"].mean()
    counts = [1, 2, 5, 10]
    methods = [*(f"ours[train_tables={count}]" for count in counts), "ours"]
    [axes] = dict(paper_figures(results))["training-tables-5"].axes
    x, y = axes.lines[0].get_data()
    assert list(x) == [*counts, len(results.record["splits"][0]["train"])]
    np.testing.assert_allclose(y.astype(float), [by_table[m].mean() for m in methods], rtol=1e-6)
