"""Made-up tables: correlated or designed features of many shapes, and a noisy, bent response."""

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr, ndtri

from benchmark.data.table import Array, Table

ROWS = 400
WIDE_SHARE = 0.02
LAW_SHARE = 0.06
DESIGNED_SHARE = 0.3  # experiments and simulations, whose inputs are even and nearly independent


def standardised(values: Array) -> Array:
    centred = values - values.mean(0)
    return centred / (np.sqrt(np.square(centred).mean(0)) + 1e-12)


def log_normal_count(rng: Generator, mean: float, limit: int) -> int:
    return int(np.clip(rng.lognormal(mean, 0.7), 2, limit))


def synthetic_table(rng: Generator) -> Table:
    designed = rng.random() < DESIGNED_SHARE
    count = log_normal_count(rng, 4.2 if rng.random() < WIDE_SHARE else 2.2, 150)
    latent, common = latent_columns(rng, count, designed)
    blocks, effects = observed_columns(rng, latent, designed)
    features = np.vstack(blocks).T
    if rng.random() < LAW_SHARE:
        target = linear_law(rng, features)
    elif designed:
        target = measured(rng, response(rng, effects))
    else:  # an observed target also shares causes with its features
        share, sign = rng.random(), rng.choice([1, 1, 1, -1])
        signal = response(rng, effects) * (1 - share) ** 0.5 + sign * common * share**0.5
        target = measured(rng, standardised(signal))
    names = [
        f"{column}={level}" if len(block) > 1 else str(column)
        for column, block in enumerate(blocks)
        for level in range(len(block))
    ]
    numeric = np.array(["=" not in name for name in names])
    values = np.column_stack([features, target])
    values = np.where(np.append(numeric, True), standardised(values), values).astype(np.float32)
    return Table("synthetic", values[:, :-1], values[:, -1], "y", tuple(names), numeric)


def latent_columns(rng: Generator, count: int, designed: bool) -> tuple[Array, Array]:
    """Standard normal columns of a factor model, and one mixture of the factors."""
    rank = np.arange(1, rng.integers(1, min(count, 8) + 1) + 1)
    shape = (count, len(rank))
    # The first factor's loadings lean positive: most columns are coded so that more is more.
    loadings = rng.normal(rng.uniform(0, 1.2) * (rank == 1), 1, shape)
    loadings *= rng.gamma(rng.uniform(0.3, 2), size=shape) ** 0.5 * rank ** -rng.random()
    loadings /= np.linalg.norm(loadings, axis=1, keepdims=True) + 1e-12
    shared = rng.normal(size=(ROWS, len(rank))) @ loadings.T
    communality = rng.beta(1.3 * rng.uniform(0.4, 2), rng.uniform(0.4, 2), count)
    if designed:
        communality *= rng.uniform(0, 0.2)
    own = rng.normal(size=(ROWS, count))
    latent = shared * communality**0.5 + own * (1 - communality) ** 0.5
    return latent, standardised(shared[:, rng.integers(count)])


def observed_columns(rng: Generator, latent: Array, designed: bool) -> tuple[list[Array], Array]:
    """Each column's features (levels or 1, ROWS), and the values through which it acts."""
    categorical = rng.beta(0.5, 1.5) * (rng.random() < 0.6)
    binary, skewed = rng.beta(0.5, 3), rng.beta(1, 1.5)
    blocks, effects = [], latent.copy()
    for column, values in enumerate(latent.T):
        if rng.random() < categorical:
            levels = log_normal_count(rng, 1.2, 25)
            shares = rng.dirichlet(np.full(levels, 20 if designed else 1.5))
            codes = np.searchsorted(ndtri(shares.cumsum()[:-1].clip(0, 1)), values)
            if rng.random() < 0.6:  # the levels have no order
                effects[:, column] = standardised(rng.normal(size=levels)[codes])
            blocks.append(codes == np.unique(codes)[:, None])
            continue
        if rng.random() < binary:
            values = effects[:, column] = standardised(1.0 * (values > rng.normal(0.4, 0.7)))
        elif designed:
            values = ndtr(values)
            if rng.random() < 0.5:
                values = np.floor(values * rng.integers(3, 9))
        else:
            if rng.random() < skewed:
                rate = rng.uniform(0.1, 1.3) if rng.random() < 0.88 else -rng.uniform(0.1, 0.8)
                values = np.exp(rate * values) / rate
            if rng.random() < 0.2:
                values = np.round(standardised(values) * rng.uniform(0.7, 3))
        blocks.append(values[None])
    return blocks, effects


def response(rng: Generator, effects: Array) -> Array:
    """A linear function with few or many important columns, plus products and waves of them."""
    count = effects.shape[1]
    importance = np.asarray(rng.gamma(np.exp(rng.uniform(-1.6, 0.7)), size=count)) + 1e-6
    signs = np.where(rng.random(count) < rng.uniform(0.45, 0.9), 1, -1)
    if rng.random() < 0.5:
        effects = 2 * np.tanh(effects / 2)
    curved = np.zeros(len(effects))
    for pair in rng.choice(count, (4, 2), p=importance / importance.sum()):
        first, second = effects[:, pair].T
        wave = np.sin(first * rng.uniform(0.7, 2) + rng.uniform(0, 2 * np.pi))
        curved += rng.normal() * (first * second if rng.random() < 0.5 else wave)
    share = rng.beta(1, 4)
    linear = standardised(effects @ (signs * importance**0.5))
    return standardised(linear * (1 - share) ** 0.5 + standardised(curved) * share**0.5)


def measured(rng: Generator, signal: Array) -> Array:
    """The signal with noise, then often skewed, or cut off as counts and amounts are at zero."""
    explained = rng.beta(1.3, 0.9)
    noise = standardised(rng.standard_t(rng.uniform(3, 20), len(signal)))
    target = signal * explained**0.5 + noise * (1 - explained) ** 0.5
    kind = rng.random()
    if kind < 0.45:
        return np.exp(target.clip(-4, 4) * rng.uniform(0.1, 1))
    if kind < 0.55:
        return -np.exp(-target.clip(-4, 4) * rng.uniform(0.1, 0.6))
    if kind < 0.62:
        return np.maximum(target, np.quantile(target, rng.uniform(0.05, 0.7)))
    return target


def linear_law(rng: Generator, features: Array) -> Array:
    """An almost exact linear relation, as in a calibration or a price list."""
    signal = standardised(standardised(features) @ rng.normal(0.3, 1, features.shape[1]))
    return signal + 10 ** rng.uniform(-2, -0.3) * rng.normal(size=len(signal))
