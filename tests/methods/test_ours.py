import numpy as np
import pytest
import torch

from benchmark import Batch
from benchmark.data.episodes import EpisodeRows
from benchmark.data.splits import draw_splits
from benchmark.data.suites import load_suite
from benchmark.methods.hyper import Hyper
from benchmark.methods.ours import Ours
from benchmark.methods.ridge import Ridge
from benchmark.plugins.method import Setting
from benchmark.runner.scoring import Protocol, score_table

VARIANTS = [{}, {"residual": False}, {"mvsa": False}, {"use_target": False}, {"prior_mean": True}]


def outputs(method, x, y):
    torch.manual_seed(0)
    network = method.build().double().requires_grad_(False)
    for parameter in network.parameters():
        parameter += 0.2 * torch.randn_like(parameter)  # the heads start at zero
    return method.forward(network, Batch(x, y, x))


@pytest.fixture
def support():
    torch.manual_seed(1)
    return torch.randn(2, 5, 7).double(), torch.randn(2, 5).double()


@pytest.mark.parametrize("method", [*(Ours(**v) for v in VARIANTS), Hyper()])
def test_equivariant_over_features_and_invariant_over_rows(method, support):
    x, y = support
    features, rows = [3, 0, 6, 1, 5, 2, 4], [4, 2, 0, 1, 3]
    coef = outputs(method, x, y)["coef"]
    torch.testing.assert_close(
        outputs(method, x[:, :, features], y)["coef"], coef[:, [*features, 7]]
    )
    torch.testing.assert_close(outputs(method, x[:, rows], y[:, rows])["coef"], coef)


def test_the_ablations_remove_what_they_name(support):
    x, y = support

    def penalties(targets=y, **options):
        return outputs(Ours(**options), x, targets)["penalties"]

    assert penalties().log().std(1).min() > 0.01
    assert penalties(per_feature=False).log().std(1).max() < 1e-6
    assert not torch.allclose(penalties(), penalties(-y))
    assert torch.equal(penalties(use_target=False), penalties(-y, use_target=False))


def test_meta_training_finds_the_features_that_matter():
    [split] = draw_splits(load_suite("synthetic"), 1, 0)
    ours = Ours(steps=400, tasks_per_step=16, tables_per_step=2, check_every=200, width=24)
    ours.setting = Setting(shots=(5,))
    ours.meta_fit(split.train, split.validation)
    protocol = Protocol(0, 8, "all", "table")
    fits, ridges = (
        [score_table(method, EpisodeRows(t, 5, (0, 0)), protocol, False) for t in split.test]
        for method in (ours, Ridge())
    )
    assert np.mean([f.metrics["mse"] for f in fits]) < 0.7 * np.mean(
        [r.metrics["mse"] for r in ridges]
    )
    weights = np.log(np.hstack([fit.details["penalties"][:, :-1] for fit in fits]))
    matters = np.hstack([table.true_coef != 0 for table in split.test])
    assert weights[:, matters].mean() < weights[:, ~matters].mean() - 0.3
