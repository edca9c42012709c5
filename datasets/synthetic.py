"""The paper's generated tasks: 100 sparse linear problems in three classes (section 4.1.1)."""

from pathlib import Path

import numpy as np

from benchmark.data.table import Suite, Table

TASKS, ROWS, FEATURES, CLASSES = 100, 100, 10, 3
NOISE_VARIANCE = 1e-3


def load(data_dir: Path | None, seed: int) -> Suite:
    rng = np.random.default_rng(seed)
    means = rng.uniform(-1, 1, (CLASSES, FEATURES))
    # Class k has k non-zero coefficients. Where they lie is immaterial: every task is permuted.
    coefs = np.tril(rng.uniform(-1, 1, (CLASSES, FEATURES)))
    tables = []
    for task in range(TASKS):
        task_class, order = rng.integers(CLASSES), rng.permutation(FEATURES)
        coef = coefs[task_class, order]
        X = rng.normal(means[task_class, order], size=(ROWS, FEATURES))
        y = rng.normal((X * coef).sum(axis=1), np.sqrt(NOISE_VARIANCE))
        tables.append(
            Table(
                name=f"task{task:02}",
                X=X.astype(np.float32),
                y=y.astype(np.float32),
                target="y",
                features=tuple(f"x{index + 1}" for index in range(FEATURES)),
                numeric=np.ones(FEATURES, bool),
                true_coef=coef,
            )
        )
    return Suite("synthetic", tuple(tables), shares=(0.1, 0.2))
