"""Sine waves of random amplitude and phase, with shifted tests (Finn et al. 2017)."""

from pathlib import Path

from benchmark.data.sources import Waves
from benchmark.data.table import SeededSuite, Suite


def wave_suite(waves: Waves, contents: str) -> Suite:
    """Every episode is a new wave, so one source serves all three sides."""
    return SeededSuite(
        name=waves.name,
        kind="function",
        contents=contents,
        sides=lambda *_: ([waves], [waves], [waves]),
    )


def load(data_dir: Path | None, seed: int) -> Suite:
    return wave_suite(Waves(name="sine"), "one output")
