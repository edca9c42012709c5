import numpy as np
from benchopt import BaseObjective


class Objective(BaseObjective):
    name = "few-shot"
    sampling_strategy = "run_once"

    def set_data(self, episodes):
        self.episodes = episodes

    def get_objective(self):
        return {"episodes": [episode[:3] for episode in self.episodes]}

    def evaluate_result(self, predictions):
        pairs = zip(predictions, self.episodes, strict=True)
        return {"value": np.mean([np.square(p - episode[3]).mean() for p, episode in pairs])}

    def get_one_result(self):
        return {"predictions": [episode[3] for episode in self.episodes]}
