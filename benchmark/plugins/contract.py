"""What every method must do. `bench check` and the tests run this; plugin authors can too."""

import traceback
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass, replace

import numpy as np

from benchmark.data.episodes import Episodes
from benchmark.data.sources import Classes, Examples
from benchmark.data.table import Array, Table, Task
from benchmark.plugins.answers import BadPrediction, checked_answer
from benchmark.plugins.method import KINDS, Method, Setting, seed_everything

SHOTS, QUERIES, EPISODES = 5, 7, 2
TOLERANCE = 1e-4  # float32 networks round differently in batches of different sizes


@dataclass(frozen=True)
class Verdict:
    rule: str
    problem: str | None = None  # None if the rule holds


class Broken(Exception):
    """A rule does not hold."""


def made_up_table(seed: int, features: int, rows: int = 60) -> Table:
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, features)).astype(np.float32)
    y = X @ rng.normal(size=features) + rng.normal(size=rows)
    names = tuple(f"x{i}" for i in range(features))
    standardised = ((y - y.mean()) / y.std()).astype(np.float32)
    return Table(f"table{seed}", X, standardised, "y", names, np.ones(features, bool))


def made_up_task(kind: str, seed: int, features: int) -> Task:
    """Of the type that `meta_fit` gets in a run."""
    table = made_up_table(seed, features)
    if KINDS[kind]:
        return Classes(name=table.name, X=table.X, y=(table.y > 0).astype(int), ways=2)
    if kind == "multi-target":
        return Examples(name=table.name, X=table.X, y=np.column_stack([table.y, table.X[:, 0]]))
    return table


class Trial:
    """A meta-trained method, copied afresh for each rule."""

    def __init__(self, make: Callable[[], Method]) -> None:
        self.make = make
        self.trained = self.train()

    def train(self) -> Method:
        seed_everything(0)
        method = self.make()
        kind = next((kind for kind in KINDS if not method.objection(kind)), None)
        if kind is None:
            raise Broken(f"it takes no kind of task: {method.objection(method.kinds[0])}.")
        method.setting = Setting(shots=(SHOTS,), kind=kind)
        tasks = [made_up_task(kind, seed, features) for seed, features in enumerate((3, 6, 4))]
        method.meta_fit(tasks[:2], tasks[2:])
        return method

    def fresh(self) -> Method:
        try:
            method = deepcopy(self.trained)
        except TypeError:  # it holds a lock, a file or the like
            method = self.train()
        seed_everything(0)
        return method

    def episodes(self, seed: int = 10, features: int = 4, shots: int = SHOTS) -> Episodes:
        table = made_up_table(seed, features, EPISODES * (shots + QUERIES))
        x = table.X.astype(float).reshape(EPISODES, -1, features)
        y = table.y.astype(float).reshape(EPISODES, -1)
        unlabelled = table.X.astype(float) if self.trained.reads_unlabelled else None
        classes = 2 * KINDS[self.trained.setting.kind]
        y = np.tile(np.arange(shots) % classes, (EPISODES, 1)) if classes else y[:, :shots].copy()
        return Episodes(x[:, :shots].copy(), y, x[:, shots:].copy(), unlabelled, classes)

    def answer(self, batch: Episodes, method: Method | None = None) -> Array:
        return checked_answer(method or self.fresh(), deepcopy(batch)).values


def expect_same(first: Array, second: Array, problem: str) -> None:
    if np.shape(first) != np.shape(second) or not np.allclose(first, second, TOLERANCE, TOLERANCE):
        raise Broken(problem)


def gives_a_finite_number_for_each_query(trial: Trial) -> None:
    trial.answer(trial.episodes())


def repeats_its_answers(trial: Trial) -> None:
    again = trial.train()
    seed_everything(0)
    expect_same(
        trial.answer(trial.episodes(), again),
        trial.answer(trial.episodes()),
        "two runs with one seed differ. Seed your generators from self.setting.seed.",
    )


def leaves_its_inputs_untouched(trial: Trial) -> None:
    batch, original = trial.episodes(), trial.episodes()
    trial.fresh().predict_episodes(batch)
    for name, array in vars(batch).items():
        if not np.array_equal(array, getattr(original, name)):
            raise Broken(f"it wrote to {name}. Work on a copy: `X = X - mean`, not `X -= mean`.")


def predicts_a_row_alone_as_in_a_batch(trial: Trial) -> None:
    if trial.trained.reads_queries:
        return
    batch = trial.episodes()
    expect_same(
        trial.answer(replace(batch, query_x=batch.query_x[:, 2:3])),
        trial.answer(batch)[:, 2:3],
        "a query's prediction depends on the other queries. If so meant, set reads_queries = True.",
    )


def carries_nothing_between_episodes(trial: Trial) -> None:
    batch = trial.episodes()
    used = trial.fresh()
    trial.answer(trial.episodes(seed=11), used)
    seed_everything(0)
    expect_same(
        trial.answer(batch, used),
        trial.answer(batch),
        "an earlier episode changed a later one. Set all fitted state anew in fit_support.",
    )


def agrees_through_both_interfaces(trial: Trial) -> None:
    batch, method = trial.episodes(), trial.fresh()
    expect_same(
        Method.predict_episodes(method, deepcopy(batch)).values,
        trial.answer(batch),
        "predict_episodes differs from fit_support and predict on each episode.",
    )


def degenerate_batches(trial: Trial) -> Iterator[tuple[str, Episodes]]:
    batch = trial.episodes()
    x, y = batch.support_x, batch.support_y
    repeat = [0, 0, 0, 1, 1]
    if not batch.classes:
        yield "a constant target", replace(batch, support_y=np.full_like(y, 0.7))
    yield "a constant column", replace(batch, support_x=np.where(np.arange(4) == 1, 0.3, x))
    yield "repeated rows", replace(batch, support_x=x[:, repeat], support_y=y[:, repeat])
    yield "identical rows", replace(batch, support_x=x[:, [0] * SHOTS])
    yield "one feature", trial.episodes(features=1)
    yield "190 features", trial.episodes(features=190)
    yield "three rows", trial.episodes(shots=3)


RULES = (
    gives_a_finite_number_for_each_query,
    repeats_its_answers,
    leaves_its_inputs_untouched,
    predicts_a_row_alone_as_in_a_batch,
    carries_nothing_between_episodes,
    agrees_through_both_interfaces,
)


def explain(error: Exception) -> str:
    if isinstance(error, Broken | BadPrediction):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if "site-packages" not in frame.filename] or frames
    return f"{type(error).__name__}: {error} ({own[-1].filename}, line {own[-1].lineno})"


def judge(rule: str, test: Callable[..., object], argument: object) -> Verdict:
    try:
        test(argument)
    except Exception as error:
        return Verdict(rule, explain(error))
    return Verdict(rule)


def check_method(make: Callable[[], Method]) -> list[Verdict]:
    """Judge the method that `make` builds by every rule."""
    try:
        trial = Trial(make)
    except Exception as error:
        return [Verdict("is built and meta-trains", explain(error))]
    return [
        *(judge(rule.__name__.replace("_", " "), rule, trial) for rule in RULES),
        *(judge(f"copes with {case}", trial.answer, b) for case, b in degenerate_batches(trial)),
    ]
