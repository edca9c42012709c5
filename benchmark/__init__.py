"""Few-shot learning: a benchmark, and a regression for a handful of rows."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from benchmark.data.episodes import Episodes
    from benchmark.data.table import Table
    from benchmark.errors import BenchError
    from benchmark.estimator.classifier import FewShotClassifier
    from benchmark.estimator.regressor import FewShotRegressor
    from benchmark.plugins.method import LinearMethod, Method, Predictions
    from benchmark.runner.api import CellsFailed, run
    from benchmark.training.learner import MetaLearner
    from benchmark.training.sampler import Batch

DEFAULT_OUT = Path("results/runs")

# Names load on first use, so that `bench --help` and light plugins never wait for torch.
HOMES = {
    "Batch": "benchmark.training.sampler",
    "BenchError": "benchmark.errors",
    "CellsFailed": "benchmark.runner.api",
    "Episodes": "benchmark.data.episodes",
    "FewShotClassifier": "benchmark.estimator.classifier",
    "FewShotRegressor": "benchmark.estimator.regressor",
    "LinearMethod": "benchmark.plugins.method",
    "MetaLearner": "benchmark.training.learner",
    "Method": "benchmark.plugins.method",
    "Predictions": "benchmark.plugins.method",
    "Table": "benchmark.data.table",
    "run": "benchmark.runner.api",
}

__all__ = [
    "Batch",
    "BenchError",
    "CellsFailed",
    "Episodes",
    "FewShotClassifier",
    "FewShotRegressor",
    "LinearMethod",
    "MetaLearner",
    "Method",
    "Predictions",
    "Table",
    "run",
]


def __getattr__(name: str) -> Any:
    if name not in HOMES:
        raise AttributeError(f"module 'benchmark' has no attribute {name!r}")
    return getattr(import_module(HOMES[name]), name)
