"""Make a task from a frame and what is to be predicted: one number, several, or a class."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd

from benchmark.data.columns import as_labels
from benchmark.data.encoding import (
    Encoder,
    encode_features,
    make_table,
    standardise_target,
    target_values,
)
from benchmark.data.sources import Classes, Examples
from benchmark.data.table import Table
from benchmark.errors import BenchError, unknown

Kind = Literal["table", "multi-target", "classification"]
MAX_CLASSES = 100


def make_task(
    name: str,
    frame: pd.DataFrame,
    kind: Kind,
    targets: Sequence[str],
    *,
    encoder: Encoder,
    family: str | None = None,
) -> Table | Examples:
    """The rows of `frame` that have all of `targets`, encoded. `encoder` is left fitted."""
    if kind == "multi-target":
        return _make_examples(name, frame, targets, encoder, family)
    (target,) = targets
    if kind == "classification":
        return _make_classes(name, frame, target, encoder, family)
    return make_table(name, frame, target, encoder=encoder, family=family)


def _make_examples(
    name: str, frame: pd.DataFrame, targets: Sequence[str], encoder: Encoder, family: str | None
) -> Examples:
    values = np.column_stack([target_values(frame, target) for target in targets])
    labelled = ~np.isnan(values).any(axis=1)
    if labelled.sum() < 2:
        listed = ", ".join(map(repr, targets))
        raise BenchError(f"Fewer than two rows have a value in all of the targets {listed}.")
    y = [
        standardise_target(column, target, frame[target].dtype)
        for column, target in zip(values[labelled].T, targets, strict=True)
    ]
    return Examples(
        name=name,
        target=", ".join(targets),
        X=encode_features(frame[labelled], targets, encoder),
        y=np.column_stack(y),
        features=encoder.features_,
        family=family,
    )


def _make_classes(
    name: str, frame: pd.DataFrame, target: str, encoder: Encoder, family: str | None
) -> Classes:
    if target not in frame.columns:
        raise unknown("class column", target, frame.columns)
    codes, labels = as_labels(frame[target])
    labelled = codes >= 0
    _check_classes(target, labels, int(labelled.sum()))
    return Classes(
        name=name,
        target=target,
        X=encode_features(frame[labelled], [target], encoder),
        y=codes[labelled].astype(np.int64),
        ways=len(labels),
        class_names=tuple(labels),
        features=encoder.features_,
        family=family,
    )


def _check_classes(target: str, labels: list[str], rows: int) -> None:
    if len(labels) < 2:
        held = f"only {labels[0][:40]!r}" if labels else "no values"
        raise BenchError(f"The class column {target!r} holds {held}. It needs two classes or more.")
    if len(labels) > min(MAX_CLASSES, max(2, rows / 2)):
        raise BenchError(
            f"The class column {target!r} has {len(labels):,} different values in {rows:,} rows, "
            f"too many to be classes (at most {MAX_CLASSES}, and half the rows). "
            "If it is a quantity, declare it with `target:`."
        )
