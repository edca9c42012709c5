"""Every method and both estimators, from 2 to 1,000 rows and 1 to 1,000 features.

python tests/perf/sizes.py [estimators] [methods]

It prints processor time on one thread. Meta-learners train for two steps first, so the methods'
times are those of answering one episode of 200 queries.
"""

import sys
import time
from itertools import product

import numpy as np
import pandas as pd
from commands import in_a_workers_environment

from benchmark import BenchError, FewShotClassifier, FewShotRegressor, Table
from benchmark.plugins.describe import describe
from benchmark.plugins.method import Setting
from benchmark.plugins.registry import Registry
from benchmark.runner.scoring import Protocol, score_task

SIZES = [*product((2, 10, 1000), (1, 20, 1000))]
SECONDS = 0.2  # quick actions are repeated for about this long


def milliseconds(action):
    start, count = time.process_time(), 0
    while not count or time.process_time() - start < SECONDS:
        action()
        count += 1
    return 1000 * (time.process_time() - start) / count


def show(name, times):
    print(f"{name:38}", *(f"{time:10.1f}" for time in times), flush=True)


def rows(count, features):
    rng = np.random.default_rng([count, features])
    X = rng.normal(size=(count, features))
    return X, X[:, :5].sum(1) + rng.normal(size=count)


def estimator_times(count, features):
    (X, y), (queries, _) = rows(count, features), rows(200, features)
    labels, frame = y > np.median(y), pd.DataFrame(X).add_prefix("x").assign(kind="a")
    regressor, classifier = FewShotRegressor().fit(X, y), FewShotClassifier().fit(X, labels)
    actions = {
        "FewShotRegressor.fit": lambda: FewShotRegressor().fit(X, y),
        "  a frame with a text column": lambda: FewShotRegressor().fit(frame, y),
        "  predict": lambda: regressor.predict(queries),
        "  predict_interval": lambda: regressor.predict_interval(queries),
        "FewShotClassifier.fit": lambda: FewShotClassifier().fit(X, labels),
        "  predict_proba": lambda: classifier.predict_proba(queries),
    }
    return {name: milliseconds(action) for name, action in actions.items()}


def estimators():
    for name, times in pd.DataFrame([estimator_times(*size) for size in SIZES]).items():
        show(name, times)


def table(count, features):
    X, y = (array.astype(np.float32) for array in rows(count + 200, features))
    names = tuple(f"x{index}" for index in range(features))
    return Table("made up", X, y / y.std(), "y", names, np.ones(features, bool))


def episode_time(method, count, features):
    task, episodes = table(count, features), 8 if count * features < 1000 else 1
    protocol = Protocol(0, episodes, 200, "table")
    try:
        return milliseconds(lambda: score_task(method, task, count, 0, protocol, False)) / episodes
    except BenchError:  # past the method's limit
        return np.nan


def methods(*names):
    plugins = Registry().plugins
    for name in names or plugins:
        described = describe(name, plugins[name], {"steps": 2}, {})
        if not described.objections["table"]:
            method = described.build()
            method.setting = Setting(shots=(3,))
            method.meta_fit([table(3, 4)], [table(3, 5)])
            show(name, [episode_time(method, *size) for size in SIZES])


if __name__ == "__main__":
    in_a_workers_environment()
    print(f"{'Milliseconds, by rows x features':38}", *(f"{f'{n}x{m}':>10}" for n, m in SIZES))
    for part in sys.argv[1:] or ["estimators", "methods"]:
        {"estimators": estimators, "methods": methods}[part]()
