"""Scoring a method on one table's episodes."""

import time
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

import numpy as np

from benchmark.data.episodes import EpisodeRows, Episodes, TargetScale, scale_target
from benchmark.data.linear import apply_coefficients, error_outside_support
from benchmark.data.table import Array
from benchmark.plugins.method import LinearMethod, Method, Predictions

VALUES_PER_BATCH = 2**22  # feature values handed to a method at once
PROBE_QUERIES = 16  # check that a linear method's coefficients are its whole model


@dataclass(frozen=True)
class Protocol:
    seed: int
    episodes: int
    queries: int | Literal["all"]
    target_scale: TargetScale


@dataclass(frozen=True)
class Scored:
    metrics: dict[str, Array]  # each (E,)
    details: dict[str, Array]  # each (E, ...)
    seconds: float  # inside the method


class BadPrediction(Exception):
    """A method's answer cannot be scored."""


def checked_answer(method: Method, batch: Episodes) -> Predictions:
    """The method's predictions, refused unless they are finite numbers of the right shape."""
    episodes, queries, width = batch.query_x.shape
    # The method may write to its inputs.
    probe = batch.query_x[:, :PROBE_QUERIES].copy()
    answer = method.predict_episodes(batch)
    if not isinstance(answer, Predictions):
        raise BadPrediction(f"predict_episodes returned {type(answer).__name__}, not Predictions")
    values = np.asarray(answer.values)
    if values.shape != (episodes, queries):
        raise BadPrediction(
            f"predictions have shape {values.shape[1:]} for {queries} queries, not ({queries},)"
        )
    if values.dtype.kind not in "fiub":
        raise BadPrediction(f"predictions are of type {values.dtype}, not numbers")
    if not np.isfinite(values).all():
        raise BadPrediction("predictions contain NaN or infinity")
    if isinstance(method, LinearMethod):
        coef = answer.coef
        if coef is None or coef.shape != (episodes, width + 1):
            raise BadPrediction(f"a LinearMethod must give {width} coefficients and an intercept")
        linear = apply_coefficients(coef, probe)
        if not np.allclose(linear, values[:, :PROBE_QUERIES], rtol=1e-3, atol=1e-3):
            raise BadPrediction("a LinearMethod's predictions must be X @ coef_ + intercept_")
    return answer


def score_table(method: Method, rows: EpisodeRows, protocol: Protocol, details: bool) -> Scored:
    """Errors are in the table's units, whichever way the method's target was scaled."""
    table, shots = rows.table, rows.shots
    others = len(table.y) - shots
    count = others if protocol.queries == "all" else min(protocol.queries, others)
    by_moments = count == others and isinstance(method, LinearMethod)
    asked = min(count, PROBE_QUERIES) if by_moments else count
    stride = max(1, VALUES_PER_BATCH // ((shots + asked) * table.X.shape[1]))
    metrics: defaultdict[str, list[Array]] = defaultdict(list)
    kept: defaultdict[str, list[Array]] = defaultdict(list)
    seconds = 0.0

    def features(index: Array) -> Array:
        return table.X[index].astype(float)

    def query_rows(support: Array, first: int, size: int) -> Array:
        return np.stack([rows.queries(first + i, own, size) for i, own in enumerate(support)])

    for first in range(0, protocol.episodes, stride):
        support = np.stack([rows.support(e) for e in range(protocol.episodes)[first:][:stride]])
        query = query_rows(support, first, asked)
        support_y, centre, spread = scale_target(
            table.y[support].astype(float), protocol.target_scale
        )
        unlabelled = features(rows.unlabelled()) if method.reads_unlabelled else None
        batch = Episodes(features(support), support_y, features(query), unlabelled)
        start = time.perf_counter()
        answer = checked_answer(method, batch)
        seconds += time.perf_counter() - start

        values = answer.values * spread + centre
        coef = None
        if answer.coef is not None:
            coef = answer.coef * spread
            coef[:, -1:] += centre
        if by_moments:
            exact = error_outside_support(
                coef, table.moments, len(table.y), features(support), table.y[support]
            )
            metrics["mse"].append(np.maximum(exact, 0))
        else:
            metrics["mse"].append(np.square(values - table.y[query]).mean(1))
        if answer.steps is not None:
            for step, earlier in enumerate(answer.steps.swapaxes(0, 1) * spread + centre):
                metrics[f"mse_step_{step}"].append(np.square(earlier - table.y[query]).mean(1))

        extras = {"coef": coef, "penalties": answer.penalties}
        if details:
            if by_moments and coef is not None:
                query = query_rows(support, first, count)
                values = np.take_along_axis(coef[:, :-1] @ table.X.T, query, 1) + coef[:, -1:]
            extras |= {"support": support, "query": query.astype(np.int32), "predictions": values}
        if details or table.true_coef is not None:
            for name, array in extras.items():
                if array is not None:
                    kept[name].append(array)

    scores = {name: np.concatenate(parts) for name, parts in metrics.items()}
    if not np.isfinite(scores["mse"]).all():
        raise BadPrediction("predictions are so large that their error overflows")
    arrays = {name: np.concatenate(parts) for name, parts in kept.items()}
    if table.true_coef is not None and arrays:
        arrays["true_coef"] = table.true_coef
    return Scored(scores, arrays, seconds)
