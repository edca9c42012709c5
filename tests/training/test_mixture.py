import numpy as np
import pytest
import torch

from benchmark.data.table import Table
from benchmark.models.profile import Profile
from benchmark.plugins.method import Setting
from benchmark.pretraining.raw import whole_table_fit
from benchmark.training.unrolled.learner import UnrolledLearner
from benchmark.training.unrolled.mixture import Mixture, TaskSource
from benchmark.training.unrolled.priors import standardised, synthetic_table

rng = np.random.default_rng(0)
TABLES = [synthetic_table(rng) for _ in range(40)]


@pytest.mark.parametrize("scale", ["table", "support"])
def test_padded_tasks_are_scored_and_profiled_as_their_rows_are(scale):
    learner = UnrolledLearner(synthetic=0)
    learner.setting = Setting(shots=(5,), target_scale=scale)
    sampler = learner.sampler(TABLES, training=True)
    sampler = type(sampler)(**vars(sampler) | {"queries": 395})  # every other row
    tasks = sampler.mix(np.random.default_rng(1), sampler.mixture.sources[:30:5], 5, 5)
    batch = tasks.batch
    coef = torch.randn(6, batch.support_x.shape[2] + 1, generator=torch.Generator().manual_seed(0))
    values = (batch.query_x * coef[:, None, :-1]).sum(2) + coef[:, -1:]
    errors = (values * tasks.spread + tasks.centre - tasks.query_y).square().mean(1)
    torch.testing.assert_close(tasks.error_of_coefficients(coef), errors, rtol=1e-3, atol=1e-3)
    whole = Profile.of_table(torch.cat([batch.support_x, batch.query_x], 1))
    present = whole.inverse_scale > 0
    torch.testing.assert_close(batch.profile.correlation, whole.correlation, rtol=0, atol=1e-4)
    torch.testing.assert_close(
        batch.profile.shape[present], whole.shape[present], rtol=0, atol=1e-3
    )


def test_made_up_tables_take_their_share_whatever_their_width():
    sources = [TaskSource(table, augment=0) for table in TABLES if table.X.shape[1] < 50]
    real, made_up = sources[:5], sources[5:]
    mixture, rng = Mixture(real, made_up, 0.7), np.random.default_rng(0)
    drawn = [source for _ in range(3000) for source in mixture.of_like_width(rng, 4)]
    assert np.mean([source in made_up for source in drawn]) == pytest.approx(0.7, abs=0.03)
    assert set(drawn) == set(sources)


def test_stand_in_targets_are_measurements_without_their_copies():
    rng = np.random.default_rng(0)
    size = rng.normal(size=100)
    columns = {
        "size": size,
        "copy": size + 0.01 * rng.normal(size=100),
        "number": np.arange(100),
        "birth_year": rng.normal(size=100),
        "dose": rng.permutation(100) % 10,
    }
    X, y = standardised(np.column_stack([*columns.values()])), standardised(rng.normal(size=100))
    source = TaskSource(Table("t", X, y, "y", tuple(columns), np.ones(5, bool)), augment=1)
    tasks = [source.columns(rng).tolist() for _ in range(200)]
    assert {task[-1] for task in tasks} == {0, 1, 5}
    assert not any({0, 1} <= set(task) for task in tasks if task[-1] != 5)
    assert all(len(set(task)) == len(task) for task in tasks)


def test_made_up_tables_are_encoded_like_real_ones():
    for table in TABLES:
        numeric = np.column_stack([table.X[:, table.numeric], table.y])
        np.testing.assert_allclose(numeric.mean(0), 0, atol=1e-5)
        assert set(numeric.std(0).round(3)) <= {0, 1}
        assert set(np.unique(table.X[:, ~table.numeric])) <= {0, 1}
    assert any(not table.numeric.all() for table in TABLES)


def test_the_whole_tables_slopes_are_those_of_least_squares():
    rng = np.random.default_rng(0)
    X = rng.normal(1, 2, size=(300, 3))
    y = standardised(X @ [1, -2, 0] + rng.normal(size=300))
    table = Table("t", X, y, "y", ("a", "b", "c"), np.ones(3, bool))
    slopes, _ = whole_table_fit(torch.tensor(table.moments)[None])
    expected = np.linalg.lstsq(np.column_stack([X, np.ones(300)]), y)[0][:3]
    np.testing.assert_allclose(slopes[0], expected, atol=0.01)
