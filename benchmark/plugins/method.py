"""The interface that every method implements."""

import math
import random
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from benchmark.data.episodes import Episodes, TargetScale
from benchmark.data.linear import apply_coefficients
from benchmark.data.table import Array, Task

#: Whether each kind of task has class labels for targets.
KINDS = {
    "table": False,
    "multi-target": False,
    "classification": True,
    "function": False,
    "molecule": False,
    "image": True,
    "graph": True,
}
TABULAR = ("table", "multi-target", "classification")


@dataclass(frozen=True)
class Setting:
    """What the runner tells a method about the cell that it works in."""

    seed: int = 0
    shots: tuple[int, ...] = (3, 5, 10)
    target_scale: TargetScale = "table"
    checkpoint: bytes | None = None  # from `Paused`, or the `checkpoint_` of a finished fit
    pause_after: float = math.inf  # seconds
    kind: str = "table"
    inputs: int = 0  # the size of an example and of its answer, where all tasks agree on them
    outputs: int = 1
    training_classes: int = 0  # in the pool that meta-training draws its classes from


class Paused(Exception):
    """Raised by `meta_fit` to have its progress stored. It is then called again to go on."""

    def __init__(self, checkpoint: bytes) -> None:
        self.checkpoint = checkpoint


@dataclass(frozen=True)
class Predictions:
    """A method's answer for E episodes."""

    values: Array  # (E, Q) numbers or labels, or (E, Q, C) for several targets
    coef: Array | None = None  # (E, M + 1), the intercept last
    penalties: Array | None = None  # (E, M + 1), each coefficient's regularisation weight
    steps: Array | None = None  # (E, S, Q), before adaptation and after each earlier step
    probabilities: Array | None = None  # (E, Q, classes)

    @classmethod
    def linear(cls, batch: Episodes, coef: Array, penalties: Array | None = None) -> Self:
        return cls(apply_coefficients(coef, batch.query_x), coef, penalties)


class Method:
    """Subclass this and write `fit_support` and `predict`.

    The constructor's keyword arguments are the method's parameters: `--methods 'name[key=value]'`.
    """

    #: The kinds of task that it takes, of those in `KINDS`.
    kinds: ClassVar[tuple[str, ...]] = ("table", "multi-target", "function")
    #: It takes `y` of shape (N, C) whole. Otherwise it gets each target as a task of its own.
    several_targets: bool = False
    #: What `bench tune` searches, by parameter: a (low, high) range or a list of choices.
    search_space: ClassVar[Mapping[str, Any]] = {}
    #: Data files that the plugin reads, relative to its folder. A change to one voids its scores.
    files: ClassVar[tuple[str, ...]] = ()
    #: `fit_support` also gets `unlabelled`, the features (U, M) of rows of the same table.
    reads_unlabelled: bool = False
    #: A query's prediction depends on the episode's other queries.
    reads_queries: bool = False

    setting: Setting = Setting()

    def meta_fit(self, train: Sequence[Task], validation: Sequence[Task]) -> None:
        """Learn from other tables. Called once a cell, before any episode."""

    def fit_support(self, X: Array, y: Array) -> Self:
        """Fit one support set: `X` is (N, M) and `y` is (N,)."""
        raise NotImplementedError(f"{type(self).__name__} has no fit_support(X, y)")

    def predict(self, X: Array) -> Array:
        """Predict (Q,) targets for the (Q, M) queries of the last support set."""
        raise NotImplementedError(f"{type(self).__name__} has no predict(X)")

    def predict_episodes(self, batch: Episodes) -> Predictions:
        """Answer several episodes of one table. Override it to do them all at once."""
        values, coefs, probabilities = [], [], []
        for X, y, queries in zip(batch.support_x, batch.support_y, batch.query_x, strict=True):
            extra = {} if batch.unlabelled_x is None else {"unlabelled": batch.unlabelled_x.copy()}
            self.fit_support(X, y, **extra)
            values.append(np.array(self.predict(queries)))
            if gives_one_line(self, batch):
                assert isinstance(self, LinearMethod)
                coefs.append(np.append(self.coef_, self.intercept_))
            if batch.classes and (predict_proba := getattr(self, "predict_proba", None)):
                probabilities.append(np.array(predict_proba(queries)))
        return Predictions(
            np.stack(values),
            coef=np.stack(coefs) if coefs else None,
            probabilities=np.stack(probabilities) if probabilities else None,
        )

    def objection(self, kind: str) -> str | None:
        """Why the method, with its parameters, cannot take this kind of task."""
        if kind not in self.kinds:
            return f"it takes {', '.join(self.kinds)} tasks"
        if self.reads_unlabelled and kind != "table":
            return "it reads unlabelled rows, which only tables with one numeric target supply"
        return None

    def prepare(self) -> None:
        """Do slow imports here, and they count towards neither the times nor `--timeout`."""

    def machine_choices(self) -> dict[str, Any]:
        """Parameters that were left to the hardware, as they turn out on this machine."""
        return {}

    def trained_on(self) -> Sequence[str]:
        """Names or digests of tables behind shipped weights. The runner will not score on them."""
        return ()


class LinearMethod(Method):
    """A method whose `fit_support` sets `coef_` (M,) and `intercept_`, which are its whole model.

    Its error over all of a table's rows then costs no more than over a few.
    """

    coef_: Array
    intercept_: float

    def predict(self, X: Array) -> Array:
        return X @ self.coef_ + self.intercept_


class BatchedLinearMethod(LinearMethod):
    """A linear method that fits all episodes in one call of `solve`."""

    def solve(self, X: Array, y: Array) -> Array:
        """(E, N, M), (E, N) -> (E, M + 1), the intercept last."""
        raise NotImplementedError

    def fit_support(self, X: Array, y: Array) -> Self:
        [coef] = self.solve(X[None], y[None])
        self.coef_, self.intercept_ = coef[:-1], coef[-1]
        return self

    def predict_episodes(self, batch: Episodes) -> Predictions:
        return Predictions.linear(batch, self.solve(batch.support_x, batch.support_y))


def gives_one_line(method: Method, batch: Episodes) -> bool:
    """Whether one row of coefficients is the method's whole answer to each episode."""
    return isinstance(method, LinearMethod) and batch.support_y.ndim == 2 and not batch.classes


def seed_everything(seed: int) -> None:
    """Make plugins that use global generators repeatable too."""
    random.seed(seed)
    np.random.seed(seed)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)


def meta_learns(method: Method) -> bool:
    return type(method).meta_fit is not Method.meta_fit
