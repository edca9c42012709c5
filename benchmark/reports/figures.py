"""Figures that compare methods on any suite."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm
from matplotlib.figure import Figure

from benchmark.reports.captions import unit_count
from benchmark.reports.comparisons import dataset_means
from benchmark.reports.grid import plural
from benchmark.reports.results import Results
from benchmark.reports.statistics import LEVEL, pairwise
from benchmark.reports.tables import METRICS, unit_errors

#: Names are text, never formulas.
STYLE: Any = {
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "font.size": 9,
}
MOST_DATASETS = 120  # rows of a heat map
MOST_LABEL = 40  # characters


def short(label: str) -> str:
    return label if len(label) <= MOST_LABEL else f"{label[: MOST_LABEL - 1]}…"


def look(results: Results, label: str) -> dict[str, Any]:
    """A method's colour and marker, the same in every figure."""
    index = results.methods.index(label)
    return {
        "color": colormaps["tab10"](index % 10),
        "marker": "os^Dv"[index // 10 % 5],
        "markersize": 5,
    }


def new_axes(
    title: str, x: str, y: str, size: tuple[float, float] = (7.5, 4.8)
) -> tuple[Figure, Axes]:
    figure = Figure(figsize=size, layout="constrained")
    axes = figure.subplots()
    axes.set(title=title, xlabel=x, ylabel=y)
    return figure, axes


def add_legend(figure: Figure, lines: dict[str, Any]) -> None:
    labels = [short(label) for label in lines]
    figure.legend(
        lines.values(),
        labels,
        loc="outside right upper",
        frameon=False,
        fontsize=8,
        ncols=1 + len(lines) // 26,
    )


def fit_scale(axes: Axes, values: Any) -> None:
    """A few huge values would flatten all the rest."""
    least, most = np.nanmin(values), np.nanmax(values)
    if 0 < 4 * least < most:
        axes.set_yscale("log")
        labelled = "1235" if most < 100 * least else "1"
        for set_formatter in (axes.yaxis.set_major_formatter, axes.yaxis.set_minor_formatter):
            set_formatter(lambda value, _: f"{value:g}" if f"{value:e}"[0] in labelled else "")


def against_shots(results: Results) -> Figure:
    figure, axes = new_axes("Against the size of the support set", "Shots", METRICS[results.metric])
    lines, means = {}, []
    for label in results.methods:
        if shots := [n for n in results.shots if results.is_complete(label, n)]:
            scores = [results.by_unit(label, n) for n in shots]
            means += (own := [score.mean() for score in scores])
            lines[label] = own[-1], axes.plot(shots, own, linewidth=1, **look(results, label))[0]
    axes.set_xticks(results.shots)
    fit_scale(axes, means)
    add_legend(figure, {m: line for m, (_, line) in sorted(lines.items(), key=lambda i: -i[1][0])})
    return figure


def against_compute(results: Results, shots: int) -> Figure:
    x = "Seconds a split, meta-training and meta-test"
    figure, axes = new_axes(f"Against compute, {plural(shots, 'shot')}", x, METRICS[results.metric])
    means, points = unit_errors(results, shots).mean().sort_values(ascending=False), {}
    for label, mean in means.items():
        seconds = results.times(label, shots).mean().sum()
        [points[label]] = axes.plot(seconds, mean, linestyle="", **look(results, label))
    axes.set_xscale("log")
    for set_formatter, text in (
        (axes.xaxis.set_major_formatter, "{x:g}"),
        (axes.xaxis.set_minor_formatter, ""),
    ):
        set_formatter(text)
    fit_scale(axes, means)
    add_legend(figure, points)
    return figure


def unseparated_groups(separated: Any) -> Iterator[tuple[int, int]]:
    """The longest runs, in rank order, within which no pair is separated."""
    reach = 0
    for first in range(len(separated)):
        ends = range(first, len(separated))
        last = max(end for end in ends if not separated[first : end + 1, first : end + 1].any())
        if last > max(first, reach):
            yield first, (reach := last)


def critical_difference(results: Results, shots: int) -> Figure:
    """After Demšar (2006), with Holm-corrected Wilcoxon tests in place of Nemenyi's."""
    errors = unit_errors(results, shots)
    ranks = (results.sign * errors).rank(axis=1).mean().sort_values()
    groups = list(unseparated_groups(pairwise(errors[ranks.index]).to_numpy() < LEVEL))
    count, half = len(ranks), (len(ranks) + 1) // 2
    depth = 0.5 * len(groups) + half + 1
    title = f"Mean rank, {plural(shots, 'shot')}; bars join methods not separated at {LEVEL:.0%}"
    figure, axes = new_axes(title, "", "", (9, 0.9 + 0.24 * depth))
    for row, (first, last) in enumerate(groups):
        axes.plot(
            ranks.iloc[[first, last]] + [-0.03, 0.03], [0.5 * (row + 1)] * 2, "k", linewidth=3
        )
    for index, (label, rank) in enumerate(ranks.items()):
        left = index < half
        y = 0.5 * len(groups) + 1 + (index if left else count - 1 - index)
        edge = 0.8 if left else count + 0.2
        axes.plot(
            [rank, rank, edge],
            [0, y, y],
            color=look(results, label)["color"],
            linewidth=1,
            zorder=1,
        )
        axes.text(
            edge, y, f" {short(label)} ({rank:.1f}) ", ha="right" if left else "left", va="center"
        )
    axes.set(
        xlim=(0.8, count + 0.2),
        ylim=(depth, 0),
        yticks=[],
        xticks=range(1, count + 1, 1 + count // 20),
    )
    axes.xaxis.tick_top()
    axes.spines[:].set_visible(False)
    axes.spines["top"].set_visible(True)
    return figure


def heat_map(results: Results, shots: int) -> Figure:
    means = dataset_means(results, shots)
    means = means[(results.sign * means).mean().sort_values().index]
    relative = np.log2(means.clip(lower=1e-12).div(means.median(axis=1).clip(lower=1e-12), axis=0))
    size = (4.5 + 0.25 * means.shape[1], 2.2 + 0.17 * len(means))
    figure, axes = new_axes(f"By data set, {plural(shots, 'shot')}", "", "", size)
    colours = "RdBu_r" if results.sign > 0 else "RdBu"
    image = axes.imshow(relative, cmap=colours, norm=CenteredNorm(halfrange=1), aspect="auto")
    axes.set_xticks(
        range(means.shape[1]),
        map(short, means.columns),
        rotation=60,
        ha="right",
        rotation_mode="anchor",
    )
    axes.set_yticks(range(len(means)), map(short, means.index))
    bar = figure.colorbar(
        image, label=f"{METRICS[results.metric]} / the row's median", extend="both", shrink=0.7
    )
    bar.set_ticks([-1, -0.5, 0, 0.5, 1], labels=["0.5", "0.71", "1", "1.41", "2"])
    return figure


def spread(results: Results, shots: int) -> Figure:
    errors = unit_errors(results, shots)
    title = f"Spread across {plural(*unit_count(results))}, {plural(shots, 'shot')}"
    figure, axes = new_axes(title, "", METRICS[results.metric])
    for index, label in enumerate(errors):
        offsets = np.linspace(-0.2, 0.2, len(errors) + 2)[1:-1]
        axes.plot(index + offsets, errors[label], linestyle="", **look(results, label))
    axes.set_xticks(
        range(errors.shape[1]), map(short, errors), rotation=45, ha="right", rotation_mode="anchor"
    )
    fit_scale(axes, errors)
    return figure


def comparison_figures(results: Results) -> Iterator[tuple[str, Figure]]:
    usable = [shots for shots in results.shots if results.complete(shots)]
    if len(usable) > 1:
        yield "shots", against_shots(results)
    datasets = len({name for split in results.record["splits"] for name in split["test"]})
    drawings = {
        "compute": against_compute,
        "critical-difference": critical_difference if len(results.methods) > 1 else None,
        "heat-map": heat_map if 1 < datasets <= MOST_DATASETS else None,
        "spread": spread if results.unit == "split" else None,
    }
    for (name, draw), shots in itertools.product(drawings.items(), usable):
        if draw:
            yield f"{name}-{shots}", draw(results, shots)
