"""What the regressor and the classifier share: from users' columns to features, and back."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils import Tags, check_array, check_consistent_length
from sklearn.utils.validation import check_is_fitted, validate_data

from benchmark.data.encoding import Encoder
from benchmark.data.table import Array
from benchmark.errors import BenchError, unknown

MOST_CELLS = 10_000_000  # labelled rows times encoded features
MOST_UNLABELLED = 2000  # more are thinned: they would add time and no accuracy


class FewShotEstimator(BaseEstimator):
    categorical: Sequence[str | int]

    def _fit_features(self, X: Any, y: Array, unlabelled: Any) -> Array:
        """Learn the encoding, and return all rows encoded, the labelled ones first."""
        frame = self._frame(X, reset=True)
        check_consistent_length(frame, y)
        if len(y) < 2:
            raise BenchError(f"It takes at least 2 rows with a target, not {len(y)} sample.")
        if unlabelled is not None and len(unlabelled):
            more = self._frame(unlabelled).set_axis(frame.columns, axis=1)
            more = more.iloc[:: -(-len(more) // MOST_UNLABELLED)]
            frame = pd.concat([frame, more], ignore_index=True).infer_objects()

        encoder = Encoder(categorical=self._categorical_names(frame)).fit(frame)
        if len(y) * len(encoder.features_) > MOST_CELLS:
            raise BenchError(
                f"{len(y):,} rows times {len(encoder.features_):,} features are over the limit "
                f"of {MOST_CELLS:,}. So many rows need no few-shot method."
            )
        # A column that is left out keeps its place, so that `coef_` lines up with numeric input.
        unused = np.setdiff1d(np.arange(frame.shape[1]), encoder.sources_)
        order = np.argsort(np.append(encoder.sources_, unused), kind="stable")
        names = [*encoder.features_, *(str(frame.columns[position]) for position in unused)]
        self.encoder_, self.left_out_ = encoder, encoder.left_out_
        self.features_, self.used_ = np.array(names, object)[order], order < len(encoder.features_)
        rows = self._encode(frame)
        self.x_ = rows[: len(y)]
        return rows

    def _check_target_given(self, y: Any) -> None:
        if y is None:
            name = type(self).__name__
            raise BenchError(f"{name} requires y to be passed, but the target y is None.")

    def _queries(self, X: Any) -> Array:
        check_is_fitted(self, "coef_")
        return self._encode(self._frame(X))

    def _frame(self, X: Any, *, reset: bool = False) -> pd.DataFrame:
        checked = X
        if not isinstance(X, pd.DataFrame) or X.empty:
            mixed = isinstance(X, list | tuple) and np.asarray(X).dtype.kind == "U"
            checked = check_array(X, dtype=object if mixed else None, ensure_all_finite=False)
        validate_data(self, X, reset=reset, skip_check_array=True)
        if isinstance(checked, pd.DataFrame):
            return checked
        default = [f"x{position}" for position in range(checked.shape[1])]
        frame = pd.DataFrame(checked, columns=getattr(self, "feature_names_in_", default))
        return frame.infer_objects() if checked.dtype == object else frame

    def _encode(self, frame: pd.DataFrame) -> Array:
        """A table with no usable column gets one of zeros, as the networks need one."""
        return self.encoder_.transform(frame) if self.used_.any() else np.zeros((len(frame), 1))

    def _categorical_names(self, frame: pd.DataFrame) -> list[str]:
        names = [str(name) for name in frame.columns]
        known = {name: name for name in names} | dict(enumerate(names))
        asked = [self.categorical] if isinstance(self.categorical, str) else self.categorical
        for column in asked:
            if column not in known:
                raise unknown("categorical column", str(column), names)
        return [known[column] for column in asked]

    def _in_users_units(self, coef: Array) -> tuple[Array, Array]:
        """Slopes (C, F) and intercepts (C,), from C models of the encoded rows."""
        slopes = coef[:, :-1] / self.encoder_.scales_
        return self._by_feature(slopes, 0.0), coef[:, -1] - slopes @ self.encoder_.means_

    def _by_feature(self, values: Array, unused: float) -> Array:
        full = np.full((len(values), len(self.features_)), unused)
        full[:, self.used_] = values[:, : self.used_.sum()]
        return full

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.string = True
        return tags
