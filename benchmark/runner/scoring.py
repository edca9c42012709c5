"""Scoring a method on one task's episodes."""

import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from benchmark.data.episodes import EpisodeRows, Episodes, TargetScale, scale_target
from benchmark.data.linear import error_outside_support
from benchmark.data.sources import Draw, Source, Waves
from benchmark.data.table import Array, Table, Task
from benchmark.plugins.answers import PROBE_QUERIES, BadPrediction, checked_answer
from benchmark.plugins.method import LinearMethod, Method, Predictions
from benchmark.storage import seed_of

VALUES_PER_BATCH = 2**22  # feature values handed to a method at once
LEAST_PROBABILITY = 1e-7  # bounds the log loss of a confident mistake
DRAWN_WAVES = 2  # of each split and shift are kept for figures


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


@dataclass
class Scorer:
    """Collects scores batch by batch, in the task's units however the target was scaled."""

    method: Method
    protocol: Protocol
    classes: int = 0
    seconds: float = 0.0
    metrics: defaultdict[str, list[Array]] = field(default_factory=lambda: defaultdict(list))
    details: defaultdict[str, list[Array]] = field(default_factory=lambda: defaultdict(list))

    def batches(self, values_per_episode: int) -> list[range]:
        episodes = range(self.protocol.episodes)
        stride = max(1, VALUES_PER_BATCH // values_per_episode)
        return [episodes[first : first + stride] for first in episodes[::stride]]

    def ask(self, draw: Draw, unlabelled: Array | None = None) -> Predictions:
        y, centre, spread = draw.support_y.copy(), np.zeros(1), np.ones(1)
        if not self.classes:
            y, centre, spread = scale_target(y.astype(float), self.protocol.target_scale)
        batch = Episodes(
            draw.support_x.astype(float), y, draw.query_x.astype(float), unlabelled, self.classes
        )
        start = time.perf_counter()
        answer = checked_answer(self.method, batch)
        self.seconds += time.perf_counter() - start
        coef, steps = answer.coef, answer.steps
        if coef is not None and not self.classes:  # (E, M + 1) or (E, C, M + 1)
            coef = coef * np.moveaxis(spread, 1, -1)
            coef[..., -1:] += np.moveaxis(centre, 1, -1)
        if steps is not None:
            steps = steps * spread[:, None] + centre[:, None]
        return replace(answer, values=answer.values * spread + centre, coef=coef, steps=steps)

    def measure(self, values: Array, truth: Array) -> Array:
        each = values == truth if self.classes else np.square(values - truth)
        return each.reshape(len(truth), -1).mean(1)

    def score(self, answer: Predictions, truth: Array) -> None:
        name = "accuracy" if self.classes else "mse"
        self.metrics[name].append(self.measure(answer.values, truth))
        for step, earlier in enumerate(() if answer.steps is None else answer.steps.swapaxes(0, 1)):
            self.metrics[f"{name}_step_{step}"].append(self.measure(earlier, truth))
        if answer.probabilities is not None:
            right = np.take_along_axis(answer.probabilities, truth[..., None], 2)[..., 0]
            self.metrics["log_loss"].append(-np.log(right.clip(LEAST_PROBABILITY)).mean(1))

    def keep(self, arrays: Mapping[str, Array | None]) -> None:
        for name, array in arrays.items():
            if array is not None:
                self.details[name].append(array)

    def keep_episodes(self, draw: Draw, answer: Predictions) -> None:
        self.keep(
            {"support": draw.support_rows, "query": draw.query_rows, "predictions": answer.values}
        )

    def result(self) -> Scored:
        metrics, details = (
            {name: np.concatenate(parts) for name, parts in lists.items()}
            for lists in (self.metrics, self.details)
        )
        if not np.isfinite(metrics.get("mse", 0)).all():
            raise BadPrediction("predictions are so large that their error overflows")
        return Scored(metrics, details, self.seconds)


def score_task(
    method: Method, task: Task, shots: int, split: int, protocol: Protocol, details: bool
) -> Scored:
    """With `details`, each episode's rows, predictions and coefficients are kept."""
    if isinstance(task, Table):
        return score_table(
            method, EpisodeRows(task, shots, (protocol.seed, split)), protocol, details
        )
    return score_source(method, task, shots, split, protocol, details)


def score_table(method: Method, rows: EpisodeRows, protocol: Protocol, details: bool) -> Scored:
    table, scorer = rows.table, Scorer(method, protocol)
    others = len(table.y) - rows.shots
    count = others if protocol.queries == "all" else min(protocol.queries, others)
    by_moments = count == others and isinstance(method, LinearMethod) and not method.reads_queries
    asked = min(count, PROBE_QUERIES) if by_moments else count

    def query_rows(episodes: range, support: Array, size: int) -> Array:
        return np.stack(
            [rows.queries(e, own, size) for e, own in zip(episodes, support, strict=True)]
        )

    for episodes in scorer.batches((rows.shots + asked) * table.X.shape[1]):
        support = np.stack([rows.support(episode) for episode in episodes])
        query = query_rows(episodes, support, asked)
        draw = Draw(
            table.X[support], table.y[support], table.X[query], table.y[query], support, query
        )
        unlabelled = table.X[rows.unlabelled()].astype(float) if method.reads_unlabelled else None
        answer = scorer.ask(draw, unlabelled)
        if by_moments and (coef := answer.coef) is not None:
            exact = error_outside_support(
                coef, table.moments, len(table.y), draw.support_x, draw.support_y
            )
            scorer.metrics["mse"].append(np.maximum(exact, 0))
            if details:
                query = query_rows(episodes, support, count)
                values = np.take_along_axis(coef[:, :-1] @ table.X.T, query, 1) + coef[:, -1:]
                draw, answer = replace(draw, query_rows=query), replace(answer, values=values)
        else:
            scorer.score(answer, draw.query_y)
        if details:
            scorer.keep_episodes(draw, answer)
        if details or table.true_coef is not None:
            scorer.keep({"coef": answer.coef, "penalties": answer.penalties})
    if "coef" in scorer.details:
        scorer.keep({"true_coef": table.true_coef})
    return scorer.result()


def score_source(
    method: Method, source: Source, shots: int, split: int, protocol: Protocol, details: bool
) -> Scored:
    scorer = Scorer(method, protocol, source.classes)
    queries = 2**31 if protocol.queries == "all" else protocol.queries

    def draw_episodes(origin: Source, episodes: range) -> Draw:
        seeds = (seed_of(protocol.seed, split, source.name, shots, e) for e in episodes)
        draws = [vars(origin.draw(np.random.default_rng(s), shots, queries, 1)) for s in seeds]
        names = [name for name, array in draws[0].items() if array is not None]
        return Draw(**{name: np.concatenate([one[name] for one in draws]) for name in names})

    sample = draw_episodes(source, range(1))
    size = sample.support_x.size + sample.query_x.size + sample.query_y.size
    for shift, origin in {"": source, **source.shifted()}.items():
        for episodes in scorer.batches(size):
            draw = draw_episodes(origin, episodes)
            answer = scorer.ask(draw)
            if shift:
                scorer.metrics[f"mse_{shift}"].append(scorer.measure(answer.values, draw.query_y))
            else:
                scorer.score(answer, draw.query_y)
                if details:
                    scorer.keep_episodes(draw, answer)
                    scorer.keep({"coef": answer.coef, "penalties": answer.penalties})
            if isinstance(source, Waves) and source.dimensions == 1 and episodes[0] == 0:
                before = None if answer.steps is None else answer.steps[:, 0]
                curves = vars(draw) | {"before": before, "after": answer.values}
                scorer.keep(
                    {
                        f"wave:{shift}:{k}": a[:DRAWN_WAVES]
                        for k, a in curves.items()
                        if a is not None
                    }
                )
    return scorer.result()
