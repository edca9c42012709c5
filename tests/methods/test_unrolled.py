from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from benchmark import Episodes
from benchmark.data.episodes import scale_target
from benchmark.data.suites import load_suite
from benchmark.methods.pretrained import Pretrained
from benchmark.methods.unrolled import Unrolled
from benchmark.plugins.contract import made_up_table
from benchmark.plugins.method import Paused, Setting


@pytest.fixture(scope="module")
def real_tables():
    return load_suite("rdata").tables


def errors(method, tables):
    """The method's, and that of ridge with a good fixed penalty, at 5 shots."""
    rng, scores = np.random.default_rng(0), []
    for table in tables:
        rows = np.stack([rng.choice(len(table.y), 45, False) for _ in range(8)])
        x, y = table.X[rows].astype(float), table.y[rows].astype(float)
        scaled, centre, spread = scale_target(y[:, :5], method.setting.target_scale)
        unlabelled = table.X[:512] if method.reads_unlabelled else None
        values = method.predict_episodes(Episodes(x[:, :5], scaled, x[:, 5:], unlabelled)).values
        ridge = Ridge(x.shape[2], fit_intercept=method.setting.target_scale == "support")
        plain = [ridge.fit(a[:5], b[:5]).predict(a[5:]) for a, b in zip(x, y, strict=True)]
        scores.append([np.mean((v - y[:, 5:]) ** 2) for v in (values * spread + centre, plain)])
    return np.mean(scores, 0)


@pytest.mark.parametrize("scale", ["table", "support"])
def test_pretrained_beats_ridge_on_tables_that_it_has_not_seen(real_tables, scale):
    method = Pretrained()
    method.setting = Setting(target_scale=scale)
    ours, ridge = errors(method, real_tables)
    assert ours < 0.95 * ridge


def test_a_short_training_beats_ridge_on_other_tables(real_tables):
    method = Unrolled(steps=120, width=16, tasks_per_step=32)
    method.meta_fit(real_tables[:15], real_tables[15:17])
    ours, ridge = errors(method, real_tables[17:])
    assert ours < 0.97 * ridge


def test_a_resumed_fit_equals_an_unbroken_one():
    tables = [made_up_table(seed, 3 + seed) for seed in range(3)]
    whole, resumed = (Unrolled(steps=6, check_every=3, reads_unlabelled=False) for _ in range(2))
    whole.meta_fit(tables[:2], tables[2:])
    resumed.setting = Setting(pause_after=0)
    with pytest.raises(Paused) as paused:
        resumed.meta_fit(tables[:2], tables[2:])
    resumed.setting = replace(Setting(), checkpoint=paused.value.checkpoint)
    resumed.meta_fit(tables[:2], tables[2:])
    assert resumed.checkpoint_ == whole.checkpoint_
