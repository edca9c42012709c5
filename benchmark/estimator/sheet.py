"""A user's file, split into the rows to learn a target from and the rows to predict it in."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from benchmark.data.columns import as_labels, as_numbers
from benchmark.data.encoding import target_values
from benchmark.data.files.reader import read_frame
from benchmark.data.table import Array
from benchmark.errors import BenchError
from benchmark.estimator.base import FewShotEstimator


@dataclass(frozen=True)
class Sheet:
    target: str
    inputs: pd.DataFrame  # every row, numbered from 1
    blank: Array  # (rows,), true in the rows to predict
    y: Array  # the other rows' numbers, or their labels

    @classmethod
    def of(cls, frame: pd.DataFrame, target: str, unused: Sequence[str], *, labels: bool) -> Self:
        """The target is a class if `labels` says so, or if it holds no numbers."""
        inputs = frame.drop(columns=[target, *unused]).set_axis(pd.RangeIndex(1, len(frame) + 1))
        if inputs.columns.empty:
            raise BenchError(f"No column is left to predict {target!r} from.")
        blank = frame[target].isna().to_numpy()
        if (known := np.count_nonzero(~blank)) < 2:
            raise BenchError(f"It takes at least 2 rows with a {target!r}, and there are {known}.")
        if not labels and as_numbers(frame[target]) is not None:
            return cls(target, inputs, blank, target_values(frame, target)[~blank])
        codes, names = as_labels(frame[target][~blank])
        if len(names) == known > 2:
            raise BenchError(
                f"The target {target!r} holds neither numbers nor classes: no two of its labels, "
                f"such as {names[0][:40]!r}, are the same."
            )
        return cls(target, inputs, blank, np.array(names, object)[codes])

    @property
    def holds_classes(self) -> bool:
        return self.y.dtype == object

    def fit(self, estimator: FewShotEstimator) -> None:
        estimator.fit(self.inputs[~self.blank], self.y, unlabelled=self.inputs[self.blank])

    def notes(self, fitted: FewShotEstimator) -> Iterator[str]:
        """What was done to the columns that could surprise their owner."""
        for name, reason in fitted.left_out_.items():
            yield f"Left out {name!r}: {reason}."
        used = self.inputs.drop(columns=list(fitted.left_out_))
        if gaps := int(used.isna().sum().sum()):
            yield f"Missing cells: {gaps:,}. Each took its column's mean or commonest level."
        if constant := list(used.columns[used[~self.blank].nunique() <= 1]):
            names = ", ".join(map(repr, constant))
            yield f"The same in every row with a {self.target!r}, so no evidence on: {names}."
        for position, levels in fitted.encoder_.levels_.items():
            yield from lookalikes(self.inputs.columns[position], levels)
        if self.holds_classes:
            yield from lookalikes(self.target, sorted(set(self.y)))


def lookalikes(column: str, levels: Sequence[str]) -> Iterator[str]:
    """With few rows, one level typed in two ways changes the fit much."""
    spellings: dict[str, str] = {}
    for level in levels:
        plain = " ".join(unicodedata.normalize("NFKC", level).casefold().rstrip(".").split())
        if (first := spellings.setdefault(plain, level)) != level:
            yield f"{column!r} has both {first!r} and {level!r}, taken as different. A typo?"


def beside_their_rows(
    answers: pd.DataFrame, path: Path, places: pd.Index, labels: Sequence[str]
) -> pd.DataFrame:
    """`labels` are columns to read again as text, so that the identifier 007 does not become 7.

    That can change which rows are empty, so rows are found by their `places` in the first reading.
    """
    rows = read_frame(path, as_text=labels).loc[places[answers.index - 1]].set_axis(answers.index)
    return pd.concat([rows, answers], axis=1).reset_index(names="row", allow_duplicates=True)
