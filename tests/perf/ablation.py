"""What each part of Unrolled earns: train on the pretraining tables, and score another suite.

python tests/perf/ablation.py --suite rdata
"""

import argparse
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from benchmark import Episodes
from benchmark.data.episodes import draw_unlabelled
from benchmark.data.suites import load_suite
from benchmark.methods.mlh import MLH
from benchmark.methods.ours import Ours
from benchmark.methods.scaled import Scaled
from benchmark.methods.unrolled import Unrolled
from benchmark.plugins.method import Setting, meta_learns
from benchmark.pretraining.corpus import catalogue, load_table, thinned
from benchmark.pretraining.recipe import MIXTURE
from benchmark.training.sampler import Sampler
from benchmark.training.unrolled.mixture import Mixture

SHOTS, EPISODES, QUERIES = (3, 5, 10), 64, 100
BUDGET = {"steps": 600, "check_every": 600}


@dataclass(frozen=True, kw_only=True)
class SameTasks(Sampler):
    """Unrolled's tables, targets and feature subsets, in the batches that other networks take."""

    mixture: Mixture

    def step(self, rng, tables, tasks):
        groups = []
        for _ in range(tables):
            source, shots = self.mixture.of_like_width(rng, 1)[0], int(rng.choice(self.shots))
            columns = source.columns(rng)
            count = min(tasks // tables, max(1, self.max_cells // (shots * len(columns))))
            groups.append(self.draw(rng, source.table, columns, shots, count, 1 / tables))
        return groups


def with_same_tasks(learner):
    class Augmented(learner):
        def sampler(self, tables, *, training):
            plain = super().sampler(tables, training=training)
            if not training:
                return plain
            unrolled = Unrolled(**FULL)
            unrolled.setting = self.setting
            return SameTasks(**vars(plain), mixture=unrolled.mixture(tables))

    return Augmented(**BUDGET)


def without(part, **options):
    """Unrolled with the weights that read one of its inputs held at zero."""

    class Without(Unrolled):
        def build(self):
            network = super().build()
            for one in network.rounds:
                layer, inputs = {
                    "feedback": (one.read, slice(None)),
                    "neighbours": (one.near, slice(self.width, None)),
                }[part]
                mask = torch.ones_like(layer.weight)
                mask[:, inputs] = 0
                layer.weight.data *= mask
                layer.weight.register_hook(mask.mul)
            return network

    return Without(**options)


FULL = BUDGET | MIXTURE
VARIANTS = {
    "Unrolled": lambda: Unrolled(**FULL),
    "Ours, same tasks": lambda: with_same_tasks(Ours),
    "MLH, same tasks": lambda: with_same_tasks(MLH),
    "Scaled": Scaled,
    "no unlabelled rows": lambda: Unrolled(**FULL, reads_unlabelled=False),
    "no made-up tables": lambda: Unrolled(**FULL | {"synthetic": 0}),
    "no real tables": lambda: Unrolled(**FULL | {"synthetic": 1}),
    "no stand-in targets": lambda: Unrolled(**FULL | {"augment": 0}),
    "no prior mean": lambda: Unrolled(**FULL, prior_mean=False),
    "one round": lambda: Unrolled(**FULL, rounds=1),
    "no feedback": lambda: without("feedback", **FULL),
    "no neighbours": lambda: without("neighbours", **FULL),
}


def errors(method, tables):
    """(tables, shots), on the same episodes for every method."""
    result = np.empty((len(tables), len(SHOTS)))
    for index, table in enumerate(tables):
        rng, count = np.random.default_rng(index), len(table.y)
        unlabelled = table.X[draw_unlabelled(rng, count)]
        for column, shots in enumerate(SHOTS):
            rows = np.stack([rng.permutation(count)[: shots + QUERIES] for _ in range(EPISODES)])
            x, y = table.X[rows].astype(float), table.y[rows].astype(float)
            known = unlabelled if method.reads_unlabelled else None
            answer = method.predict_episodes(
                Episodes(x[:, :shots], y[:, :shots], x[:, shots:], known)
            )
            result[index, column] = np.mean((answer.values - y[:, shots:]) ** 2)
    return result


def ablate(tables, names, seeds):
    corpus = [thinned(load_table(name)) for name in catalogue()]
    reference = None
    print("variant | 3 | 5 | 10 | against the first, with its standard error over tables | seconds")
    for name in names:
        runs, start = [], time.process_time()
        for seed in range(seeds):
            method = VARIANTS[name]()
            method.setting = Setting(seed=seed, shots=SHOTS)
            if meta_learns(method):
                method.meta_fit(corpus, corpus[:1])
            runs.append(errors(method, tables))
        scores = np.mean(runs, 0)
        reference = scores if reference is None else reference
        change = (scores - reference).mean(1)
        print(
            name,
            *(f"{error:.3f}" for error in scores.mean(0)),
            f"{change.mean():+.3f} ± {change.std(ddof=1) / len(change) ** 0.5:.3f}",
            f"{(time.process_time() - start) / seeds:.0f}",
            sep=" | ",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suite", default="rdata")
    parser.add_argument("--data-dir", type=Path)
    parser.add_argument("--variants", nargs="+", choices=VARIANTS, default=list(VARIANTS))
    parser.add_argument("--seeds", type=int, default=1)
    options = parser.parse_args()
    torch.set_num_threads(1)
    suite = load_suite(options.suite, data_dir=options.data_dir)
    ablate(suite.tables, options.variants, options.seeds)
