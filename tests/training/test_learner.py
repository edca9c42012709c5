from dataclasses import dataclass

import numpy as np
import pytest
import torch
from scipy.optimize import minimize_scalar

from benchmark import Episodes
from benchmark.methods.maml import MAML
from benchmark.methods.ours import Ours
from benchmark.methods.r2d2 import R2D2
from benchmark.methods.shared import Shared
from benchmark.plugins.contract import made_up_table
from benchmark.plugins.method import Paused, Setting
from benchmark.training import learner
from benchmark.training.progress import Progress

TABLES = [made_up_table(seed, 3 + seed) for seed in range(4)]


@dataclass(kw_only=True)
class Noisy(Ours):
    def build(self):
        network = super().build()
        network.encoder.embed.append(torch.nn.Dropout(0.1))
        return network


def test_a_resumed_fit_equals_an_unbroken_one():
    def fit(**setting):
        method = Noisy(steps=11, check_every=3, width=8, averaging=0.5, augment=0.5)
        method.setting = Setting(**setting)
        method.meta_fit(TABLES[:3], TABLES[3:])
        return method.checkpoint_

    checkpoint, pauses = None, 0
    while True:
        try:
            resumed = fit(checkpoint=checkpoint, pause_after=0)
            break
        except Paused as pause:
            checkpoint, pauses = pause.checkpoint, pauses + 1
    assert pauses == 3
    assert resumed == fit() != fit(seed=1)


def test_early_stopping_restores_the_best_weights():
    method = Shared(lr=2.0, schedule="constant", check_every=1, patience=3, steps=500)
    method.meta_fit(TABLES[:3], TABLES[3:])
    errors = method.training_["validation_error"]
    assert method.training_["stopped_early"]
    assert np.argmin(errors) == len(errors) - 4
    tasks = method.sampler(TABLES[3:], training=False).sweep(np.random.default_rng([0, 1]), 16)
    with torch.no_grad():
        assert np.mean([method.error(method.network_, t) for t in tasks]) == pytest.approx(
            min(errors)
        )


def test_shared_learns_the_weight_that_a_line_search_finds():
    method = Shared(validation_tasks=500)
    method.meta_fit(TABLES, TABLES)
    tasks = method.sampler(TABLES, training=False).sweep(np.random.default_rng(5), 500)
    network = method.network_.requires_grad_(False)

    def error(log_penalty):
        network.log_penalty.fill_(log_penalty)
        return float(sum(method.error(network, group) for group in tasks))

    learned = error(float(network.log_penalty))
    assert learned < 1.002 * minimize_scalar(error, bounds=(-3, 5)).fun < error(0.0)


@pytest.mark.parametrize("scale", ["table", "support"])
@pytest.mark.parametrize("augment", [0.0, 1.0])
def test_the_loss_from_moments_is_the_loss_over_all_other_rows(scale, augment):
    errors = []
    for exact in (True, False):
        method = Shared(exact_loss=exact, train_queries=100, share_queries=False, augment=augment)
        method.setting = Setting(shots=(5,), target_scale=scale)
        sampler = method.sampler(TABLES, training=True)
        columns = sampler.columns(np.random.default_rng(2), TABLES[0])
        tasks = sampler.draw(np.random.default_rng(0), TABLES[0], columns, 5, 20, 1.0)
        errors.append(method.error(method.build(), tasks).item())
    assert errors[0] == pytest.approx(errors[1], rel=1e-4)


@pytest.mark.parametrize("shared", [True, False])
def test_training_queries_never_hold_a_support_row(shared):
    sampler = R2D2(share_queries=shared).sampler(TABLES, training=True)
    for rows in (6, 20, 1000):
        support, queries = sampler.draw_rows(np.random.default_rng(0), rows, 5, 30)
        both = np.hstack([support, np.broadcast_to(queries, (30, queries.shape[1]))])
        assert {len(set(task)) for task in both} == {min(rows, 21)}


@pytest.mark.parametrize("cls", [R2D2, MAML])
def test_predictions_do_not_depend_on_how_passes_are_cut(monkeypatch, cls):
    method = cls(steps=2)
    method.meta_fit(TABLES[:3], TABLES[3:])
    rng = np.random.default_rng(0)
    batch = Episodes(*(rng.normal(size=shape) for shape in [(3, 5, 4), (3, 5), (3, 17, 4)]))
    whole = method.predict_episodes(batch).values
    monkeypatch.setattr(learner, "CELLS_PER_PASS", 24)
    np.testing.assert_allclose(method.predict_episodes(batch).values, whole, atol=1e-5)


@pytest.mark.parametrize(
    ("errors", "expected"), [([4, 3, 2, 1], True), ([4, 3, 2, 1.999], False), ([4, 1, 2, 3], False)]
)
def test_a_fit_is_still_improving_if_its_last_quarter_gained(errors, expected):
    assert Progress([10, 20, 30, 40], errors, errors, True).still_improving == expected
