"""Every command from start to end, and how a run scales.

python tests/perf/product.py [commands] [files] [scaling] [cells]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from commands import BENCH, cost_of, in_a_workers_environment

EXAMPLE = Path(__file__).parents[2] / "examples" / "bread.csv"


def time_each(root, commands):
    for name, arguments in commands.items():
        print(f"{name}: {cost_of(*arguments, folder=root)}", flush=True)


def bench(text, *more):
    return [BENCH, *text.split(), *more]


def made_up(rng, rows, features):
    frame = pd.DataFrame(rng.normal(size=(rows, features)).round(4)).add_prefix("x")
    return frame.assign(y=(frame["x0"] + rng.normal(size=rows)).round(4))


def commands(root):
    light = "run --methods scaled,ridge,mean"
    python = "import benchmark; benchmark.run('scaled,ridge,mean', out='python', tracking=False)"
    time_each(
        root,
        {
            "--help": bench("--help"),
            "list": bench("list"),
            "new": bench("new mine"),
            "check": bench("check mine --plugins plugins"),
            "data show": bench("data show rdata"),
            "run, 180 cheap cells": bench(f"{light} --no-tracking --out plain"),
            "  from Python": [sys.executable, "-c", python],
            "  with MLflow": bench(light),
            "  from the store": bench(light),
            "report": bench("report"),
            "tune, 4 trials": bench("tune --methods shared --suite rdata --trials 4 --splits 1"),
        },
    )


def files(root):
    rng = np.random.default_rng(0)
    time_each(root, {"fit, the example": bench("fit --target loaf_height_mm", EXAMPLE)})
    for rows, features in ((2, 1), (1000, 20), (20, 1000), (1000, 1000)):
        frame = made_up(rng, rows + 10, features)
        frame.loc[rows:, "y"] = None
        frame.to_csv(root / "rows.csv", index=False)
        time_each(root, {f"fit, {rows} x {features}": bench("fit rows.csv --target y")})


def scaling(root):
    rng = np.random.default_rng(0)
    for tables, rows in ((35, 5000), (350, 5000), (35, 50_000)):
        name = f"{tables} tables of {rows} rows"
        (root / name).mkdir()
        for index in range(tables):
            made_up(rng, rows, 10).to_parquet(root / name / f"{index}.parquet")
        flags = "run --methods ridge,mean --queries all --no-tracking --suite"
        time_each(root, {name: bench(flags, name, "--out", f"{name} out")})


def cells(root):
    """One episode a table, so that little but the cells' own cost is left."""
    for count in (100, 2000, 20_000):
        flags = f"--methods scaled,mean --shots 3,5 --episodes 1 --splits {count // 4}"
        run = bench(f"run {flags} --no-tracking --out {count}")
        time_each(root, {f"{count} cells": run, "  from the store": run})


if __name__ == "__main__":
    in_a_workers_environment()
    parts = {part.__name__: part for part in (commands, files, scaling, cells)}
    for name in sys.argv[1:] or parts:
        with TemporaryDirectory() as scratch:
            parts[name](Path(scratch))
