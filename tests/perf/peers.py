"""`bench run` beside benchopt and a bare loop, on the same estimators and episodes.

python tests/perf/peers.py [small] [quick-fits] [slow-fits]

Needs the `perf` extra. Each side has one worker and starts with an empty cache. The other sides
get the episodes ready-made, which `bench run` must read, encode and draw.
"""

import pickle
import shutil
import sys
import time
import warnings
from itertools import product
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from commands import BENCH, cost_of, in_a_workers_environment

from benchmark.config import load_config
from benchmark.data.episodes import EpisodeRows
from benchmark.data.splits import draw_splits
from benchmark.data.suites import load_suite
from benchmark.plugins.spec import Spec

QUICK = [
    Spec("sklearn.linear_model.RidgeCV"),
    Spec("sklearn.linear_model.BayesianRidge"),
    Spec("sklearn.tree.DecisionTreeRegressor", {"random_state": 0}),
]
SLOW = [
    Spec("sklearn.linear_model.LassoCV", {"cv": 3}),
    Spec("sklearn.linear_model.ElasticNetCV", {"cv": 3}),
    Spec("sklearn.linear_model.ARDRegression"),
    Spec("sklearn.neural_network.MLPRegressor", {"random_state": 0}),
]
WORKLOADS = {"small": (QUICK, 2), "quick-fits": (QUICK, 20), "slow-fits": (SLOW, 2)}
MOST_RUNS = 3000  # past this, benchopt takes many minutes to run each episode alone


def draw_cells(splits):
    """For each split and shot count, its episodes as (X, y, queries, answers)."""
    config = load_config()

    def episode(rows, index):
        table, support = rows.table, rows.support(index)
        query = rows.queries(index, support, min(config.queries, len(table.y) - rows.shots))
        return [a[some].astype(float) for some in (support, query) for a in (table.X, table.y)]

    return [
        [
            episode(EpisodeRows(table, shots, (config.seed, split.index)), index)
            for table, index in product(split.test, range(config.episodes))
        ]
        for split, shots in product(draw_splits(load_suite("rdata"), splits, 0), config.shots)
    ]


def bare(methods, cells):
    """Seconds of fitting and predicting alone, without imports, and the mean error."""
    makers, errors = [(resolve_name(spec.name), spec.parameters) for spec in methods], []
    start = time.perf_counter()
    with warnings.catch_warnings(action="ignore"):
        for (make, options), cell in product(makers, cells):
            errors += [(make(**options).fit(X, y).predict(new), truth) for X, y, new, truth in cell]
    seconds = time.perf_counter() - start
    return seconds, np.mean([np.square(values - truth).mean() for values, truth in errors])


def ours(methods, splits, folder):
    names = ",".join(spec.label for spec in methods)
    flags = ["--splits", splits, "--jobs", 1, "--no-tracking", "--out", folder]
    seconds = cost_of(BENCH, "run", "--methods", names, *flags).wall
    return seconds, pd.read_parquet(folder / "scores.parquet")["value"].mean()


def benchopt(methods, cells, folder, each_alone):
    shutil.copytree(Path(__file__).with_name("benchopt_peer"), folder)
    for index, cell in enumerate(cells):
        (folder / f"{index}.pickle").write_bytes(pickle.dumps(cell))
    flags = ["--no-plot", "--no-timeout", "--seed", 0, "--output", folder / "scores.parquet"]
    for index, cell in enumerate(cells):
        episodes = list(range(len(cell))) if each_alone else -1
        flags += ["-d", f"stored[cell={index},episode={episodes}]"]
    for spec in methods:
        flags += ["-s", f"scikit[path={spec.name!r},options={spec.parameters}]"]
    seconds = cost_of(BENCH.with_name("benchopt"), "run", *flags, folder=folder).wall
    return seconds, pd.read_parquet(folder / "scores.parquet")["objective_value"].mean()


def compare(name, root):
    methods, splits = WORKLOADS[name]
    cells = draw_cells(splits)
    fits = len(methods) * sum(map(len, cells))
    own, error = ours(methods, splits, root / "ours")
    sides = {"bare fits": bare(methods, cells)}
    sides["benchopt, a run a cell"] = benchopt(methods, cells, root / "cells", False)
    if methods is QUICK and fits <= MOST_RUNS:
        sides["benchopt, a run an episode"] = benchopt(methods, cells, root / "episodes", True)
    print(f"{name}, {fits:,} fits: bench run {own:.1f} s", flush=True)
    for side, (seconds, theirs) in sides.items():
        assert np.isclose(error, theirs, rtol=1e-6), f"{side} scored {theirs}, not {error}"
        print(f"  {side}: {seconds:.1f} s; bench run takes {own / seconds:.2f} of that", flush=True)


if __name__ == "__main__":
    in_a_workers_environment()
    for workload in sys.argv[1:] or WORKLOADS:
        with TemporaryDirectory() as scratch:
            compare(workload, Path(scratch))
