"""Batches of linear models, each a row of coefficients with the intercept last.

Only operators are used, so the same code scores NumPy arrays and trains on torch tensors.
"""

from typing import Any


def apply_coefficients(coef: Any, x: Any) -> Any:
    """(E, M + 1), (E, Q, M) -> (E, Q)"""
    return (x @ coef[:, :-1, None])[..., 0] + coef[:, -1:]


def error_outside_support(
    coef: Any, moments: Any, rows: int, support_x: Any, support_y: Any
) -> Any:
    """Mean squared error (E,) over the rows outside each support set, from `Table.moments`."""
    slope, intercept = coef[:, :-1], coef[:, -1:]
    cross = slope @ moments[:-2] - moments[-2] + intercept * moments[-1]  # E[residual * (x, y, 1)]
    whole = (cross[:, :-2] * slope).sum(1) - cross[:, -2] + cross[:, -1] * intercept[:, 0]
    residual = apply_coefficients(coef, support_x) - support_y  # (E, N)
    return (rows * whole - (residual**2).sum(1)) / (rows - residual.shape[1])
