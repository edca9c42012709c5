from pkgutil import resolve_name
from typing import ClassVar

from benchopt import BaseSolver


class Solver(BaseSolver):
    name = "scikit"
    parameters: ClassVar = {"path": [""], "options": [{}]}

    def set_objective(self, episodes):
        self.episodes, self.make = episodes, resolve_name(self.path)

    def run(self, _):
        self.predictions = [
            self.make(**self.options).fit(X, y).predict(queries) for X, y, queries in self.episodes
        ]

    def get_result(self):
        return {"predictions": self.predictions}
