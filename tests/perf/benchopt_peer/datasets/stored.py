import pickle
from functools import lru_cache
from pathlib import Path
from typing import ClassVar

from benchopt import BaseDataset


@lru_cache(maxsize=1)
def episodes_of(cell):
    return pickle.loads(Path(f"{cell}.pickle").read_bytes())


class Dataset(BaseDataset):
    """One cell's episodes, or just one of them."""

    name = "stored"
    parameters: ClassVar = {"cell": [0], "episode": [-1]}

    def get_data(self):
        episodes = episodes_of(self.cell)
        return {"episodes": episodes if self.episode < 0 else [episodes[self.episode]]}
