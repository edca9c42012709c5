"""From encoded rows to a linear model and its uncertainty, by shipped or user-trained weights."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import NormalDist
from typing import TYPE_CHECKING

import numpy as np
import torch
from scipy.special import stdtrit
from torch import Tensor

from benchmark.data.episodes import Episodes, scale_target
from benchmark.data.linear import apply_coefficients
from benchmark.data.table import Array
from benchmark.errors import BenchError
from benchmark.models.intervals import WithIntervals, log_multiplier
from benchmark.models.profile import Profile
from benchmark.models.unrolled import Fit
from benchmark.plugins.method import LinearMethod
from benchmark.pretraining.weights import SHIPPED, load_weights

if TYPE_CHECKING:
    from benchmark.training.learner import MetaLearner

JACKKNIFE_GROUPS = 20


@dataclass(frozen=True)
class Line:
    """A fit to a standardised target."""

    coef: Array  # (M + 1,), the intercept last
    penalties: Array  # (M,), NaN if the method has none
    unexplained: float  # the share of the target's variance, judged on rows left out


@dataclass(frozen=True)
class Uncertainty:
    """Of a `Line`, in its units. Scales and tails are as `log_multiplier` reads them."""

    centre: Array  # (M,)
    noise: float
    covariance: Array  # (M + 1, M + 1), of the slopes and the prediction at `centre`
    tail: float
    slope_scale: Array  # (M,)
    slope_tail: float

    def of_predictions(self, x: Array, level: float) -> Array:
        """Half-widths (Q,)."""
        design = np.column_stack([x - self.centre, np.ones(len(x))])
        variance = self.noise + ((design @ self.covariance) * design).sum(1).clip(min=0)
        return np.sqrt(variance) * np.exp(log_multiplier(level, self.tail))

    def of_slopes(self, level: float) -> Array:
        return self.slope_scale * np.exp(log_multiplier(level, self.slope_tail))


class Solver(ABC):
    """Fits any labelled rows of one table. `rows` are all of its known rows' features."""

    def __init__(self, rows: Array) -> None:
        self.rows = rows

    @abstractmethod
    def line(self, x: Array, y: Array) -> Line: ...

    @abstractmethod
    def uncertainty(self, x: Array, y: Array) -> Uncertainty: ...


class PretrainedSolver(Solver):
    def __init__(self, rows: Array, network: WithIntervals) -> None:
        super().__init__(rows)
        self.network = network

    @cached_property
    def profile(self) -> Profile:
        return Profile.of_sample(one_task(self.rows))

    def fit(self, x: Array, y: Array) -> Fit:
        return self.network(one_task(x), one_task(y), self.profile)

    def line(self, x: Array, y: Array) -> Line:
        fit = self.fit(x, y)
        penalties = fit.penalties[:, :-1].where(self.profile.inverse_scale > 0, torch.inf)
        unexplained = float(fit.posterior.left_out.square().mean())
        return Line(as_array(fit.coef), as_array(penalties), unexplained)

    def uncertainty(self, x: Array, y: Array) -> Uncertainty:
        spread = self.network.intervals(self.fit(x, y))
        units = np.append(as_array(self.profile.inverse_scale), 1)
        return Uncertainty(
            centre=as_array(self.profile.centre),
            noise=float(spread.noise),
            covariance=as_array(spread.covariance) * np.outer(units, units),
            tail=float(spread.tail),
            slope_scale=as_array(spread.slope_scale) * units[:-1],
            slope_tail=float(spread.slope_tail),
        )


class SavedSolver(Solver):
    """A model that `bench run --export` saved. Its uncertainty comes from the jackknife."""

    def __init__(self, rows: Array, method: "MetaLearner") -> None:
        super().__init__(rows)
        self.method = method

    def fit(self, x: Array, y: Array) -> tuple[Array, Array | None]:
        """Coefficients (E, M + 1) and penalties, for E sets of rows."""
        scaled, centre, spread = scale_target(y, "support")
        unlabelled = self.rows if self.method.reads_unlabelled else None
        fit = self.method.predict_episodes(Episodes(x, scaled, x[:, :0], unlabelled))
        assert fit.coef is not None
        return fit.coef * spread + np.pad(centre, ((0, 0), (x.shape[2], 0))), fit.penalties

    def line(self, x: Array, y: Array) -> Line:
        coef, penalties = self.fit(x[None], y[None])
        error = float(np.square(apply_coefficients(coef, x[None]) - y).mean())
        # With no more rows than coefficients, a close fit is no evidence.
        unexplained = error * len(y) / (len(y) - coef.size) if len(y) > coef.size else 1.0
        unknown = np.full(x.shape[1], np.nan)
        return Line(coef[0], unknown if penalties is None else penalties[0, :-1], unexplained)

    def uncertainty(self, x: Array, y: Array) -> Uncertainty:
        groups = min(len(y), JACKKNIFE_GROUPS)
        held = np.arange(len(y) // groups * groups).reshape(-1, groups).T
        kept = np.stack([np.delete(np.arange(len(y)), rows) for rows in held])
        coef, _ = self.fit(x[kept], y[kept])
        student = (stdtrit(len(y) - 1, 0.95) / NormalDist().inv_cdf(0.95)) ** 2
        covariance = student * (groups - 1) * np.cov(coef.T, bias=True)
        noise = student * np.square(apply_coefficients(coef, x[held]) - y[held]).mean()
        tail, slope_scale = 0.6 / (len(y) - 1), np.sqrt(np.diag(covariance)[:-1])
        return Uncertainty(np.zeros(x.shape[1]), noise, covariance, tail, slope_scale, tail)


def open_solver(model: str | Path | None, plugins: Sequence[str | Path], rows: Array) -> Solver:
    weights = load_weights(SHIPPED if model is None else Path(model))
    if weights is not None:
        network = weights.networks["raw"][0]
        assert isinstance(network, WithIntervals)
        return PretrainedSolver(rows, network)

    from benchmark.training.saved import load_model

    assert model is not None
    method = load_model(model, [plugins] if isinstance(plugins, str | Path) else plugins)
    if not isinstance(method, LinearMethod) or method.setting.kind != "table":
        raise BenchError(
            f"{model} does not give a linear model of a table, as Ours and Unrolled do."
        )
    if method.setting.target_scale == "table":
        warnings.warn(
            f"{model} was trained knowing each target's true mean and spread, which these rows "
            "only estimate. Train it with --target-scale support for better fits.",
            stacklevel=2,
        )
    return SavedSolver(rows, method)


def one_task(array: Array) -> Tensor:
    return torch.from_numpy(array[None].astype(np.float32))


def as_array(tensor: Tensor) -> Array:
    return tensor[0].double().numpy()
