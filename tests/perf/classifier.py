"""FewShotClassifier's accuracy and log loss, given only the labelled rows.

python tests/perf/classifier.py
"""

import numpy as np
import pandas as pd
from scipy.stats import wilcoxon
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.preprocessing import StandardScaler

from benchmark import FewShotClassifier
from benchmark.data.suites import load_suite
from benchmark.methods.centroid import Centroid

EPISODES, QUERIES = 20, 200


def episodes(table, shots):
    draw = table.draw(np.random.default_rng(shots), shots, QUERIES, EPISODES)
    for x, y, queries, answers in zip(
        draw.support_x, draw.support_y, draw.query_x, draw.query_y, strict=True
    ):
        scaler = StandardScaler().fit(x.astype(float))
        x, queries = scaler.transform(x.astype(float)), scaler.transform(queries.astype(float))
        nearest = Centroid().fit_support(x, y).predict(queries)
        scores = {("accuracy", "nearest centroid"): np.mean(nearest == answers)}
        for model in (FewShotClassifier(), LogisticRegression()):
            chances, name = model.fit(x, y).predict_proba(queries), type(model).__name__
            scores["accuracy", name] = np.mean(chances.argmax(1) == answers)
            scores["log loss", name] = log_loss(answers, chances)
        yield scores


if __name__ == "__main__":
    tables = load_suite("rdata-classify").tables
    for shots in (3, 5, 10):
        means = pd.DataFrame([pd.DataFrame(episodes(table, shots)).mean() for table in tables])
        for (metric, name), values in means.items():
            gaps = values - means[metric, "FewShotClassifier"]
            test = f", Wilcoxon p = {wilcoxon(gaps).pvalue:.3f}" if gaps.any() else ""
            print(f"{shots} rows a class, {metric}, {name}: {values.mean():.3f}{test}")
