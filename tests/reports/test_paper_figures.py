from contextlib import ExitStack
from pathlib import Path

import numpy as np

from benchmark.reports.merge import merge, open_store
from benchmark.reports.paper_figures import paper_figures


def published(name):
    with ExitStack() as stack:
        return merge([open_store(Path(__file__).parents[2] / f"results/{name}.tar.xz", stack)])[0]


def test_figure_3_marks_the_true_features_and_shows_small_weights():
    figure = dict(paper_figures(published("synthetic")))["weights-5"]
    for row, true_features in zip(np.reshape(figure.axes, (2, 4)), (1, 3), strict=True):
        matters = [bar.get_height() != 0 for bar in row[0].patches]
        assert sum(matters) == true_features
        marked = row[0].patches[matters.index(True)].get_facecolor()
        for axes in row:
            assert [bar.get_facecolor() == marked for bar in axes.patches] == matters
        assert [axes.get_yscale() for axes in row] == ["linear", "log", "linear", "linear"]


def test_figure_4_plots_the_mean_over_tables_at_each_count():
    results = published("train-tables")
    scores = results.scores.query("shots == 5 and metric == 'mse'")
    by_table = scores.groupby(["method", "dataset"], observed=True)["value"].mean()
    counts = [1, 2, 5, 10]
    methods = [*(f"ours[train_tables={count}]" for count in counts), "ours"]
    [axes] = dict(paper_figures(results))["training-tables-5"].axes
    x, y = axes.lines[0].get_data()
    assert list(x) == [*counts, len(results.record["splits"][0]["train"])]
    np.testing.assert_allclose(y.astype(float), [by_table[m].mean() for m in methods], rtol=1e-6)
