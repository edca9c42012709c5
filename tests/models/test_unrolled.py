import numpy as np
import pytest
import torch

from benchmark.models.profile import Profile
from benchmark.models.unrolled import NOISE, UnrolledNetwork


@pytest.fixture
def network():
    torch.manual_seed(0)
    network = UnrolledNetwork(width=8, rounds=2, centred=True).double().eval()
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.3)
    return network


def coefficients(network, table, y):
    return network(table[None, : len(y)], y[None], Profile.of_sample(table[None])).coef[0]


@pytest.fixture
def task():
    rng = np.random.default_rng(0)
    table = rng.normal(size=(30, 4)) @ rng.normal(size=(4, 4))
    return torch.tensor(table), torch.tensor(rng.normal(size=5))


def test_the_order_of_features_does_not_matter(network, task):
    table, y = task
    expected = coefficients(network, table, y)[[2, 0, 3, 1, 4]]
    torch.testing.assert_close(coefficients(network, table[:, [2, 0, 3, 1]], y), expected)


def test_padding_with_constant_features_changes_nothing(network, task):
    table, y = task
    padded = coefficients(network, torch.nn.functional.pad(table, (3, 0)), y)
    torch.testing.assert_close(padded[3:], coefficients(network, table, y))
    assert not padded[:3].any()


def test_the_gradient_through_the_solves_matches_finite_differences(network, task):
    table, y = task
    assert torch.autograd.gradcheck(lambda y: coefficients(network, table, y), y.requires_grad_())


def test_an_untrained_network_is_ridge_with_equal_penalties(task):
    table, y = task
    table = (table - table.mean(0)) / table.std(0, correction=0)
    network = UnrolledNetwork(width=8, rounds=1, centred=True).double()
    with torch.no_grad():
        fit = network(table[None, :5], y[None], Profile.of_sample(table[None]))
    x, penalties = np.column_stack([table[:5], np.ones(5)]), fit.penalties[0].numpy()
    expected = np.linalg.solve(x.T @ x + np.diag(penalties), x.T @ y.numpy())
    np.testing.assert_allclose(fit.coef[0], expected)
    np.testing.assert_allclose(penalties[:4], 4 * NOISE, rtol=0.5)
    assert np.ptp(penalties[:4]) < 1e-9
