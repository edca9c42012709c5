"""A table as plain entries, for any format to render."""

import math
from dataclasses import dataclass, field

import pandas as pd

from benchmark.reports.statistics import summarise


@dataclass(frozen=True)
class Entry:
    text: str
    bold: bool = False
    numbers: dict[str, float] = field(default_factory=dict)  # what `text` rounds, by name


@dataclass(frozen=True)
class Grid:
    title: str
    header: list[str]
    rows: list[list[Entry]]
    caption: list[str]


def number(value: float) -> str:
    return f"{value:.3f}" if value == 0 or 0.001 <= abs(value) < 1e4 else f"{value:.1e}"


def mean_and_error(values: pd.Series, bold: bool = False) -> Entry:
    summary = summarise(values)
    error = number(summary.standard_error)
    if summary.standard_error < 0.001 <= abs(summary.mean):
        error = f"{summary.standard_error:.3f}"
    text = number(summary.mean) + ("" if math.isnan(summary.standard_error) else f" ± {error}")
    return Entry(text, bold, {"": summary.mean, "standard error": summary.standard_error})


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
