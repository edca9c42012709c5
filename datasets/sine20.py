"""Twenty sine waves of one input, to be fitted together."""

import math
from pathlib import Path

from benchmark.data.sources import Waves
from benchmark.data.table import Suite

from .sine import wave_suite


def load(data_dir: Path | None, seed: int) -> Suite:
    return wave_suite(Waves(name="sine20", dimensions=20, largest_phase=2 * math.pi), "20 outputs")
