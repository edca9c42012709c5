"""Bayesian ridge whose weight is found by expectation maximisation (Tew, Boley, Schmidt 2023)."""

import numpy as np

from benchmark.data.table import Array
from benchmark.plugins.method import BatchedLinearMethod

TOLERANCE, MAX_ITERATIONS, TINY = 1e-8, 5000, 1e-12


class REM(BatchedLinearMethod):
    """A constant column gets no coefficient, and a constant target is predicted as it is."""

    def solve(self, X: Array, y: Array) -> Array:  # (E, N, M), (E, N) -> (E, M + 1)
        x, x_mean, x_spread = standardise(X)
        y, y_mean, y_spread = standardise(y)
        u, s, vt = np.linalg.svd(x, full_matrices=False)
        evidence = (y[:, None] @ u)[:, 0] * s  # (E, K)
        columns = np.isfinite(x_spread).sum(1)
        informative = np.isfinite(y_spread) & (columns > 0)
        variance = prior_variance(s**2, evidence, y.shape[1], columns, informative)
        coef = ((evidence / (s**2 + 1 / variance[:, None]))[:, None] @ vt)[:, 0]
        coef *= np.where(informative, y_spread, 0)[:, None] / x_spread
        return np.column_stack([coef, y_mean - (coef * x_mean).sum(1)])


def standardise(values: Array) -> tuple[Array, Array, Array]:
    mean, spread = values.mean(1, keepdims=True), values.std(1, keepdims=True)
    spread = np.where(spread > TINY, spread, np.inf)
    return (values - mean) / spread, mean[:, 0], spread[:, 0]


def prior_variance(
    spectrum: Array, evidence: Array, n: int, columns: Array, active: Array
) -> Array:
    """The posterior mode of tau^2 in beta ~ N(0, tau^2 sigma^2), under a beta-prime prior.

    Each episode stops on its own, so its answer does not depend on the others.
    """
    tau2, sigma2, rss = np.ones((3, len(spectrum)))
    live = np.flatnonzero(active)
    for _ in range(MAX_ITERATIONS):
        if not len(live):
            break
        s2, c, p, t = spectrum[live], evidence[live], columns[live], tau2[live]
        shrink = 1 / (s2 + 1 / t[:, None])
        beta = c * shrink
        residual = n - (beta * (2 * c - beta * s2)).sum(1)
        # E step: the expected squared norm of beta, and the expected squared error.
        norm = (beta**2).sum(1) + sigma2[live] * (shrink.sum(1) + t * (p - s2.shape[1]))
        error = np.maximum(residual + sigma2[live] * (s2 * shrink).sum(1), TINY)
        # M step: with sigma^2 profiled out, tau^2 is a quadratic's positive root.
        a, b = (p + 3) * error, (p + 1) * error - (n - 1) * norm
        t = np.clip((np.sqrt(b**2 + 4 * a * (n + 1) * norm) - b) / (2 * a), TINY, 1 / TINY)
        moving = np.abs(residual - rss[live]) >= TOLERANCE * (1 + np.abs(residual))
        tau2[live], sigma2[live], rss[live] = t, (error + norm / t) / (n + p + 2), residual
        live = live[moving]
    return tau2
