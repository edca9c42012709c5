import numpy as np
import torch
from scipy import stats

from benchmark.models.profile import Profile

rng = np.random.default_rng(0)
ROWS = np.column_stack([rng.exponential(size=50), rng.normal(3, 2, 50), rng.random(50) < 0.3])


def test_a_samples_statistics_match_scipy():
    profile = Profile.of_sample(torch.tensor(ROWS)[None])
    np.testing.assert_allclose(profile.standardise(torch.tensor(ROWS)[None])[0], stats.zscore(ROWS))
    np.testing.assert_allclose(profile.correlation[0], np.corrcoef(ROWS.T))
    np.testing.assert_allclose(profile.shape[0, :, 0].sinh(), stats.skew(ROWS))
    assert profile.shape[0, :, 3].tolist() == [0, 0, 1]


def test_a_tables_numeric_features_keep_their_known_scale():
    scaled = Profile.of_table(torch.tensor(ROWS)[None]).standardise(torch.tensor(ROWS)[None])[0]
    np.testing.assert_allclose(scaled[:, :2], ROWS[:, :2])
    np.testing.assert_allclose(scaled[:, 2], stats.zscore(ROWS[:, 2]))
