import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

os.environ |= {"MLFLOW_DISABLE_TELEMETRY": "true", "MLFLOW_MODEL_CATALOG_URI": ""}
os.environ.setdefault("OMP_NUM_THREADS", "1")

BENCH = str(Path(sys.executable).with_name("bench"))

#: Predicts the median. `extra` runs in each fit.
PLUGIN = """
import os, sys, time
from pathlib import Path
import numpy as np
from benchmark import Method

class {name}(Method):
    def __init__(self, *, shift: float = 0.0):
        self.shift = shift

    def fit_support(self, X, y):
        self.value_ = np.median(y) + self.shift
{extra}
        return self

    def predict(self, X):
        return {prediction}
"""


class Bench:
    """Runs the real command in an empty folder."""

    def __init__(self, folder, tables):
        self.folder, self.tables = folder, tables
        self.plugins = folder / "plugins"
        self.plugins.mkdir()
        self.env = dict(os.environ)

    def start(self, *arguments):
        return subprocess.Popen(
            [BENCH, *map(str, arguments)],
            cwd=self.folder,
            env=self.env,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    def __call__(self, *arguments, status=0):
        process = self.start(*arguments)
        stdout, stderr = process.communicate(timeout=600)
        assert process.returncode == status, stderr
        return subprocess.CompletedProcess(arguments, status, stdout, stderr)

    def small(self, methods, *flags):
        """The arguments of a small run. Later flags win."""
        return [
            *("run", "--methods", methods, "--suite", self.tables, "--plugins", self.plugins),
            *("--shots", "3", "--splits", "3", "--episodes", "2", "--out", "out", "--jobs", "1"),
            *("--no-tracking", *flags),
        ]

    def run(self, methods, *flags, status=0):
        return self(*self.small(methods, *flags), status=status)

    def scores(self, out="out"):
        frame = pd.read_parquet(self.folder / out / "scores.parquet")
        return frame.sort_values(list(frame.columns[:7]), ignore_index=True)

    def plugin(self, name, extra="", prediction="np.full(len(X), self.value_)", header=""):
        body = textwrap.indent(extra, " " * 8)
        source = PLUGIN.format(name=name.title(), extra=body, prediction=prediction)
        (self.plugins / f"{name}.py").write_text(header + source)


@pytest.fixture(scope="session")
def tables(tmp_path_factory):
    """A folder suite of ten noisy linear tables, t0 to t9."""
    folder = tmp_path_factory.mktemp("suites") / "linear"
    folder.mkdir()
    rng = np.random.default_rng(0)
    for index in range(10):
        X = rng.normal(size=(40 + index, 2 + index % 4))
        y = X @ rng.normal(size=X.shape[1]) + rng.normal(size=len(X))
        frame = pd.DataFrame(X).add_prefix("x").assign(y=y)
        frame.to_parquet(folder / f"t{index}.parquet")
    return folder


@pytest.fixture
def bench(tmp_path, tables):
    return Bench(tmp_path, tables)
