"""A decision tree."""

from typing import Any

from sklearn.tree import DecisionTreeRegressor

from benchmark.plugins.scikit import ScikitMethod


class DT(ScikitMethod):
    def estimator(self, shots: int) -> Any:
        return DecisionTreeRegressor(random_state=self.setting.seed)
