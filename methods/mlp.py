"""A perceptron with one hidden layer of 100 units, trained on the support set alone."""

from typing import Any

from sklearn.neural_network import MLPRegressor

from benchmark.plugins.scikit import ScikitMethod


class MLP(ScikitMethod):
    def estimator(self, shots: int) -> Any:
        return MLPRegressor(random_state=self.setting.seed)
