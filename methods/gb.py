"""LightGBM. Its defaults need 40 rows to split, so below that it predicts the mean; see gb+."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self

import lightgbm
import numpy as np
from pydantic import Field, PositiveFloat, PositiveInt

from benchmark import Method
from benchmark.data.table import Array
from benchmark.plugins.method import KINDS


@dataclass(kw_only=True)
class GB(Method):
    trees: PositiveInt = 100
    learning_rate: PositiveFloat = 0.1
    leaves: Annotated[int, Field(ge=2)] = 31
    min_rows: PositiveInt = 20  # in a leaf
    feature_fraction: Annotated[float, Field(gt=0, le=1)] = 1.0
    extra_trees: bool = False

    search_space: ClassVar[Mapping[str, Any]] = {
        "learning_rate": (0.003, 0.1),
        "leaves": [2, 4, 8],
        "feature_fraction": [0.2, 0.5, 1.0],
    }

    kinds: ClassVar[tuple[str, ...]] = (*Method.kinds, "classification")

    def fit_support(self, X: Array, y: Array) -> Self:
        self.classes_ = int(y.max()) + 1 if KINDS[self.setting.kind] else 0
        self.constant_ = np.bincount(y) / len(y) if self.classes_ else y.mean()
        self.booster_ = None
        if len(y) < 2 * self.min_rows or not np.ptp(X, axis=0).any():
            return self  # no tree could split
        options = {
            "objective": "multiclass" if self.classes_ else "regression",
            "num_class": max(1, self.classes_),
            "learning_rate": self.learning_rate,
            "num_leaves": self.leaves,
            "min_data_in_leaf": self.min_rows,
            "min_data_in_bin": min(3, self.min_rows),
            "feature_fraction": self.feature_fraction,
            "extra_trees": self.extra_trees,
            "seed": self.setting.seed,
            "num_threads": 1,
            "force_col_wise": True,
            "verbosity": -1,
        }
        data = lightgbm.Dataset(X, y)
        self.booster_ = lightgbm.train(options, data, self.trees, keep_training_booster=True)
        return self

    def outputs(self, X: Array) -> Array:
        if self.booster_ is None:
            return np.full((len(X), *np.shape(self.constant_)), self.constant_)
        return np.asarray(self.booster_.predict(X, num_threads=1))

    def predict(self, X: Array) -> Array:
        return self.outputs(X).argmax(1) if self.classes_ else self.outputs(X)

    def predict_proba(self, X: Array) -> Array:
        return self.outputs(X)
