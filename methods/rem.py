"""Bayesian ridge whose weight is found by expectation maximisation (Tew, Boley, Schmidt 2023)."""

import numpy as np

from benchmark.data.table import Array
from benchmark.plugins.method import BatchedLinearMethod

TOLERANCE, MAX_ITERATIONS, TINY = 1e-8, 5000, 1e-12


class REM(BatchedLinearMethod):
    """Columns are centred but keep the table's scale.

    Dividing them by their spread over three rows gave errors near 10 on the rdata suite.
    """

    def solve(self, X: Array, y: Array) -> Array:
        x_mean, y_mean = X.mean(1, keepdims=True), y.mean(1, keepdims=True)
        u, s, vt = np.linalg.svd(X - x_mean, full_matrices=False)
        evidence = ((y - y_mean)[:, None] @ u)[:, 0] * s  # (E, K)
        variance = prior_variance(s**2, evidence, y.var(1), *X.shape[1:])
        coef = (evidence / (s**2 + 1 / variance[:, None]))[:, None] @ vt  # (E, 1, M)
        return np.column_stack([coef[:, 0], y_mean - (x_mean * coef).sum(2)])


def prior_variance(spectrum: Array, evidence: Array, y_variance: Array, n: int, p: int) -> Array:
    """The posterior mode of tau^2 in beta ~ N(0, tau^2 sigma^2), under a beta-prime prior.

    Each episode stops on its own, so its answer does not depend on the others.
    """
    tau2, sigma2, rss = np.ones(len(spectrum)), y_variance.copy(), np.full(len(spectrum), np.inf)
    live = np.flatnonzero(y_variance > TINY)  # a constant target would never converge
    for _ in range(MAX_ITERATIONS):
        if not len(live):
            break
        s2, c, t = spectrum[live], evidence[live], tau2[live]
        shrink = 1 / (s2 + 1 / t[:, None])
        beta = c * shrink
        residual = n * y_variance[live] - (beta * (2 * c - beta * s2)).sum(1)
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
