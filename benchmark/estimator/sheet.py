"""A user's file, split into the rows to learn from and the rows to predict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from benchmark.data.encoding import target_values
from benchmark.data.reader import read_frame
from benchmark.data.table import Array
from benchmark.errors import BenchError, unknown
from benchmark.estimator.regressor import FewShotRegressor


@dataclass(frozen=True)
class Sheet:
    target: str
    inputs: pd.DataFrame  # every row, numbered from 1
    y: Array  # NaN in the rows to predict
    skipped: Sequence[str]

    @classmethod
    def of(cls, frame: pd.DataFrame, target: str, ignore: Sequence[str]) -> Self:
        for name in ignore:
            if name not in frame.columns:
                raise unknown("column", name, frame.columns)
        y = target_values(frame, target)
        inputs = frame.drop(columns=[target, *ignore]).set_axis(frame.index + 1)
        if inputs.columns.empty:
            raise BenchError(f"No column is left to predict {target!r} from.")
        if (known := np.count_nonzero(~np.isnan(y))) < 2:
            raise BenchError(f"It takes at least 2 rows with a {target!r}, and there are {known}.")
        return cls(target, inputs, y, frame.attrs.get("skipped", ()))

    @property
    def blank(self) -> Array:
        return np.isnan(self.y)

    def fit(self, regressor: FewShotRegressor) -> None:
        blank = self.blank
        regressor.fit(self.inputs[~blank], self.y[~blank], unlabelled=self.inputs[blank])

    def answers(self, fitted: FewShotRegressor, level: float) -> pd.DataFrame:
        """The prediction and its interval, by the number of each blank row."""
        rows = self.inputs[self.blank]
        values = np.column_stack([fitted.predict(rows), fitted.predict_interval(rows, level)])
        names = [f"{self.target}_{part}" for part in ("predicted", "lower", "upper")]
        return pd.DataFrame(values, rows.index, names)

    def beside_their_rows(
        self, answers: pd.DataFrame, fitted: FewShotRegressor, path: Path
    ) -> pd.DataFrame:
        """Labels are read again as text, so that the identifier 007 does not come back as 7."""
        encoder = fitted.encoder_
        numeric = {self.target, *np.array(encoder.features_)[encoder.numeric_]}
        labels = [name for name in read_frame(path).columns if name not in numeric]
        rows = read_frame(path, as_text=labels).drop(columns=self.target)[self.blank]
        whole = pd.concat([rows.set_axis(answers.index), answers], axis=1)
        return whole.reset_index(names="row", allow_duplicates=True)

    def notes(self, fitted: FewShotRegressor) -> Iterator[str]:
        """All that was done to the file beyond reading it, and that could surprise its owner."""
        if self.skipped:
            yield f"Skipped {', '.join(self.skipped)}."
        for name, reason in fitted.left_out_.items():
            yield f"Left out {name!r}: {reason}."
        used = self.inputs.drop(columns=list(fitted.left_out_))
        if gaps := int(used.isna().sum().sum()):
            yield f"Missing cells: {gaps:,}. Each took its column's mean or commonest level."
        if constant := list(used.columns[used[~self.blank].nunique() <= 1]):
            names = ", ".join(map(repr, constant))
            yield f"The same in every row with a target, so the rows show no effect of: {names}."
        if np.ptp(fitted.y_) == 0:
            yield "The target never varies, so the intervals have no width: ignore them."
        if self.blank.any():
            held = np.isin(fitted.predict(self.inputs[self.blank]), fitted.bounds_).sum()
            if held and np.ptp(fitted.y_) > 0:
                low, high = fitted.bounds_
                yield f"Predictions held within {low:.4g} to {high:.4g}: {held:,}. See --no-clip."
