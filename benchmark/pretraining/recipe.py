"""How the shipped weights are made."""

import gc
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from benchmark.data.episodes import TargetScale
from benchmark.data.table import Table
from benchmark.models.unrolled import UnrolledNetwork
from benchmark.plugins.method import Setting
from benchmark.pretraining.classes import ClassLearner
from benchmark.pretraining.corpus import catalogue, load_table, thinned
from benchmark.pretraining.fingerprints import fingerprints
from benchmark.pretraining.raw import RawLearner
from benchmark.pretraining.weights import Weights
from benchmark.training.unrolled.learner import UnrolledLearner

#: A count that is listed twice is drawn twice as often.
SHOTS = (2, 3, 3, 3, 4, 5, 5, 5, 7, 10, 10, 10, 15, 30)
RAW_SHOTS = (2, 3, 3, 4, 5, 5, 7, 10, 10, 14, 20, 30, 50, 100, 200)
CLASS_SHOTS = (2, 3, 4, 6, 6, 8, 10, 10, 15, 20, 30, 50, 100)
#: These tables have no chosen targets, and are many enough to give more of the tasks.
MIXTURE: dict[str, Any] = {"augment": 1.0, "synthetic": 0.75}


class Regime(NamedTuple):
    learner: type[UnrolledLearner]
    shots: tuple[int, ...]
    budget: float = 1.0  # times the steps
    averaged: bool = False  # several networks are trained


REGIMES = {
    "table": Regime(UnrolledLearner, SHOTS, averaged=True),
    "support": Regime(UnrolledLearner, SHOTS, averaged=True),
    "raw": Regime(RawLearner, RAW_SHOTS, 2.0),
    "classes": Regime(ClassLearner, CLASS_SHOTS, 0.25),
}


def pretrain(
    *, steps: int, members: int, seed: int, tables: int | None, report: Callable[[str], None]
) -> Weights:
    corpus, trained_on = [], {}
    for name in catalogue()[:tables]:
        table = load_table(name)
        trained_on[name] = sorted(fingerprints(table))
        corpus.append(thinned(table))
    report(f"Read {len(corpus)} tables.")
    networks: dict[str, list[UnrolledNetwork]] = {regime: [] for regime in REGIMES}
    for regime, trained in networks.items():
        count = members if REGIMES[regime].averaged else 1
        for member in range(count):
            report(f"Training the {regime} network {member + 1} of {count}.")
            trained.append(train_member(regime, corpus, steps, seed * members + member))
            gc.collect()  # a finished trainer holds its made-up tables in a cycle
    sizes = {"width": UnrolledLearner.width, "rounds": UnrolledLearner.rounds}
    return Weights(networks, trained_on, {"steps": steps, "seed": seed, **sizes})


def train_member(regime: str, corpus: Sequence[Table], steps: int, seed: int) -> UnrolledNetwork:
    """It keeps its last weights, so the one validation check only watches for divergence."""
    make, shots, budget, _ = REGIMES[regime]
    steps = math.ceil(steps * budget)
    learner = make(steps=steps, check_every=steps, **MIXTURE)
    scale: TargetScale = "table" if regime == "table" else "support"
    learner.setting = Setting(seed=seed, shots=shots, target_scale=scale)
    learner.meta_fit(corpus, [max(corpus, key=lambda table: len(table.y))])
    assert isinstance(learner.network_, UnrolledNetwork)
    return learner.network_
