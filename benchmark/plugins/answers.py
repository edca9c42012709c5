"""Asking a method, and refusing answers that cannot be scored."""

from dataclasses import replace

import numpy as np

from benchmark.data.episodes import Episodes
from benchmark.data.linear import apply_coefficients
from benchmark.plugins.method import Method, Predictions, gives_one_line

PROBE_QUERIES = 16  # check that a linear method's coefficients are its whole model


class BadPrediction(Exception):
    """A method's answer cannot be scored."""


def checked_answer(method: Method, batch: Episodes) -> Predictions:
    """The method's predictions, refused unless they are finite numbers of the right shape."""
    if batch.support_y.ndim == 3 and not method.several_targets:
        return each_target_alone(method, batch)
    episodes, queries, width = batch.query_x.shape
    expected = (queries, *batch.support_y.shape[2:])
    probe = batch.query_x[:, :PROBE_QUERIES].copy()  # the method may write to its inputs
    answer = method.predict_episodes(batch)
    if not isinstance(answer, Predictions):
        raise BadPrediction(f"predict_episodes returned {type(answer).__name__}, not Predictions")
    values = np.asarray(answer.values)
    if values.shape != (episodes, *expected):
        raise BadPrediction(f"predictions have shape {values.shape[1:]}, not {expected}")
    if values.dtype.kind not in "fiub":
        raise BadPrediction(f"predictions are of type {values.dtype}, not numbers")
    if not np.isfinite(values).all():
        raise BadPrediction("predictions contain NaN or infinity")
    if batch.classes:
        check_classes(answer, batch.classes)
    elif gives_one_line(method, batch):
        coef = answer.coef
        if coef is None or coef.shape != (episodes, width + 1):
            raise BadPrediction(f"a LinearMethod must give {width} coefficients and an intercept")
        linear = apply_coefficients(coef, probe)
        if not np.allclose(linear, values[:, :PROBE_QUERIES], rtol=1e-3, atol=1e-3):
            raise BadPrediction("a LinearMethod's predictions must be X @ coef_ + intercept_")
    return answer


def check_classes(answer: Predictions, classes: int) -> None:
    if not np.isin(answer.values, range(classes)).all():
        raise BadPrediction(f"predictions must be class labels from 0 to {classes - 1}")
    if (chances := answer.probabilities) is not None and not (
        chances.shape == (*answer.values.shape, classes)
        and (chances >= 0).all()
        and np.allclose(chances.sum(2), 1, atol=1e-3)
    ):
        raise BadPrediction(f"each query needs {classes} probabilities that sum to 1")


def each_target_alone(method: Method, batch: Episodes) -> Predictions:
    answers = [
        checked_answer(
            method,
            replace(
                batch,
                support_x=batch.support_x.copy(),
                support_y=y.copy(),
                query_x=batch.query_x.copy(),
            ),
        )
        for y in np.moveaxis(batch.support_y, 2, 0)
    ]
    return Predictions(np.stack([answer.values for answer in answers], axis=2))
