"""FewShotRegressor's error and coverage, given only the labelled rows.

python tests/perf/estimator.py --suite ctr23 --data-dir data
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmark import FewShotRegressor
from benchmark.data.suites import load_suite

MOST_QUERIES = 2000


def episode(table, shots, rng, truth):
    """Every method here ignores units, so the table's standardisation tells it nothing."""
    rows = rng.permutation(len(table.y))[: shots + MOST_QUERIES]
    X, y = table.X[rows].astype(float), table.y[rows].astype(float)
    support, queries, answers = (X[:shots], y[:shots]), X[shots:], y[shots:]
    ours = FewShotRegressor().fit(*support)
    default, wide = (
        make_pipeline(StandardScaler(), RidgeCV(alphas)).fit(*support).predict(queries)
        for alphas in ((0.1, 1, 10), np.logspace(-3, 4, 15))
    )
    predictions = {
        "FewShotRegressor": ours.predict(queries),
        "clip=False": queries @ ours.coef_ + ours.intercept_,
        "mean": support[1].mean(),
        "RidgeCV": default,
        "RidgeCV, 15 alphas, clipped": wide.clip(support[1].min(), support[1].max()),
    }
    scores = {name: np.mean((values - answers) ** 2) for name, values in predictions.items()}
    for level in (0.5, 0.9, 0.99):
        low, high = ours.predict_interval(queries, level).T
        scores[f"covered at {level}"] = np.mean((low <= answers) & (answers <= high))
    low, high = ours.coef_interval().T
    covered = ((low <= truth) & (truth <= high))[np.isfinite(low)]
    return scores | {"coefficients covered at 0.9": covered.mean() if len(covered) else np.nan}


def accuracy(tables, episodes):
    records = []
    for index, table in enumerate(tables):
        scaler = StandardScaler().fit(table.X.astype(float))
        whole = Ridge(0.01 * len(table.y)).fit(scaler.transform(table.X), table.y)
        for shots in (3, 5, 10, 30, 200):
            if len(table.y) >= 1.5 * shots:
                rng = np.random.default_rng([index, shots])
                records += [
                    {"table": table.name, "shots": shots}
                    | episode(table, shots, rng, whole.coef_ / scaler.scale_)
                    for _ in range(episodes if shots <= 10 else max(1, episodes // 4))
                ]
    means = pd.DataFrame(records).groupby(["shots", "table"]).mean()
    print("Mean over tables", means.groupby("shots").mean().T.round(3).to_string(), sep="\n")
    baselines = means[["mean", "RidgeCV", "RidgeCV, 15 alphas, clipped"]]
    ratios = baselines.rdiv(means["FewShotRegressor"], axis=0)
    print("Median ratio to", ratios.groupby("shots").median().T.round(3).to_string(), sep="\n")
    print("Tables won against", (ratios < 1).groupby("shots").sum().T.to_string(), sep="\n")
    print("Tables", means.groupby("shots").size().to_dict())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suite", default="rdata")
    parser.add_argument("--data-dir", type=Path)
    parser.add_argument("--episodes", type=int, default=24, help="a quarter as many past 10 rows")
    options = parser.parse_args()
    accuracy(load_suite(options.suite, data_dir=options.data_dir).tables, options.episodes)
