"""How the shipped weights are made."""

from collections.abc import Callable, Sequence
from typing import Any

from benchmark.data.table import Table
from benchmark.models.unrolled import UnrolledNetwork
from benchmark.plugins.method import Setting
from benchmark.pretraining.corpus import catalogue, load_table, thinned
from benchmark.pretraining.fingerprints import fingerprints
from benchmark.pretraining.learner import UnrolledLearner
from benchmark.pretraining.raw import RawLearner
from benchmark.pretraining.weights import REGIMES, Weights

#: A count that is listed twice is drawn twice as often.
SHOTS = (2, 3, 3, 3, 4, 5, 5, 5, 7, 10, 10, 10, 15, 30)
RAW_SHOTS = (2, 3, 3, 4, 5, 5, 7, 10, 10, 14, 20, 30, 50, 100, 200)
#: These tables have no chosen targets, and are many enough to give more of the tasks.
MIXTURE: dict[str, Any] = {"augment": 1.0, "synthetic": 0.75}
RAW_BUDGET = 2  # its one network, which also learns intervals, takes this many times the steps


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
        count = 1 if regime == "raw" else members
        for member in range(count):
            report(f"Training the {regime} network {member + 1} of {count}.")
            trained.append(train_member(regime, corpus, steps, seed * members + member))
    sizes = {"width": UnrolledLearner.width, "rounds": UnrolledLearner.rounds}
    return Weights(networks, trained_on, {"steps": steps, "seed": seed, **sizes})


def train_member(regime: str, corpus: Sequence[Table], steps: int, seed: int) -> UnrolledNetwork:
    """It keeps its last weights, so the one validation check only watches for divergence."""
    raw = regime == "raw"
    steps *= RAW_BUDGET if raw else 1
    learner = (RawLearner if raw else UnrolledLearner)(steps=steps, check_every=steps, **MIXTURE)
    learner.setting = Setting(
        seed=seed,
        shots=RAW_SHOTS if raw else SHOTS,
        target_scale="table" if regime == "table" else "support",
    )
    learner.meta_fit(corpus, [max(corpus, key=lambda table: len(table.y))])
    assert isinstance(learner.network_, UnrolledNetwork)
    return learner.network_
