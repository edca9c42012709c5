"""The figures of the paper and the poster, drawn when a run has what they need."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from benchmark.reports.figures import add_legend, fit_scale, look, new_axes, short
from benchmark.reports.grid import plural
from benchmark.reports.results import Results
from benchmark.reports.tables import METRICS, known_coefficients

WAVES = {
    "": "as trained",
    "wide": "wider inputs",
    "amplitude_10": "amplitude 10",
    "noise_1": "noise 1",
}
MOST_ROWS = 8  # methods in one figure of waves


def weights_and_coefficients(results: Results, shots: int) -> Figure | None:
    """The paper's Figure 3, on the first episode of the first tasks with 1 and 3 true features."""
    kept = {
        m: tasks
        for m in results.complete(shots)
        if (tasks := known_coefficients(results, m, shots))
    }
    weighted = [m for m, tasks in kept.items() if np.ptp(tasks[0].get("penalties", [[0]])[0]) > 0]
    if not weighted:
        return None
    label = weighted[0]
    sizes = [np.count_nonzero(task["true_coef"]) for task in kept[label] if "coef" in task]
    panels = [
        ("True coefficients", label, "true_coef"),
        (f"Weights of {label}", label, "penalties"),
    ]
    panels += [(f"Coefficients of {m}", m, "coef") for m in (label, "ridge") if m in kept]
    figure = Figure(figsize=(2.6 * len(panels), 4.4), layout="constrained")
    for row, size in zip(figure.subplots(2, len(panels)), (min(sizes), max(sizes)), strict=True):
        for axes, (title, method, name) in zip(row, panels, strict=True):
            task = kept[method][sizes.index(size)]
            matters = task["true_coef"] != 0
            values = np.atleast_2d(task[name])[0, : len(matters)]
            axes.bar(
                range(1, len(values) + 1), values, color=np.where(matters, "C3", "C0").tolist()
            )
            axes.set(title=short(title), xlabel="Feature", xticks=range(1, len(values) + 1))
            if name == "penalties":
                fit_scale(axes, values)
            else:
                axes.set_ylim(np.array([-1.3, 1.3]) * np.abs(task["true_coef"]).max())
    return figure


def against_training_tables(results: Results, shots: int) -> Figure | None:
    """The paper's Figure 4."""
    available = len(results.record["splits"][0]["train"])
    curves: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for label in results.complete(shots):
        method = results.record["methods"][label]
        if "train_tables" in (others := dict(method["parameters"])):
            count = min(others.pop("train_tables") or available, available)
            curves[f"{method['plugin']} {others}"][count] = label
    if not (drawn := [labels for labels in curves.values() if len(labels) > 1]):
        return None
    title = f"Against the number of meta-training tables, {plural(shots, 'shot')}"
    figure, axes = new_axes(
        title, "Meta-training tables", f"{METRICS[results.metric]} ± standard error"
    )
    lines: dict[str, Any] = {}
    for labels in drawn:
        counts = sorted(labels)
        scores = [results.by_unit(labels[count], shots) for count in counts]
        name = labels[counts[-1]]
        lines[name] = axes.errorbar(
            counts, [s.mean() for s in scores], [s.sem() for s in scores], **look(results, name)
        )
        axes.set_xticks(counts)
    if "scaled" in results.complete(shots):
        lines["scaled"] = axes.axhline(
            results.by_unit("scaled", shots).mean(), color="grey", linestyle=":"
        )
    add_legend(figure, lines)
    return figure


def against_steps(results: Results, shots: int) -> Figure | None:
    curves = {
        label: [results.by_unit(label, shots, name).mean() for name in names]
        for label in results.complete(shots)
        if len(names := results.step_metrics(label, shots)) > 1
    }
    if not curves:
        return None
    title = f"Against gradient steps on the support set, {plural(shots, 'shot')}"
    figure, axes = new_axes(title, "Steps", f"held-out {METRICS[results.metric]}")
    add_legend(figure, {m: axes.plot(curve, **look(results, m))[0] for m, curve in curves.items()})
    axes.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    fit_scale(axes, np.concatenate(list(curves.values())))
    return figure


def wave_fits(results: Results, shots: int) -> Figure | None:
    """The first episode of the first seed, in and out of distribution."""
    cells = {
        label: results.cells_of(label, shots)[0] for label in results.complete(shots)[:MOST_ROWS]
    }
    if not any("0/wave::after" in cell.arrays for cell in cells.values()):
        return None
    figure = Figure(figsize=(11, 0.6 + 1.5 * len(cells)), layout="constrained")
    grid = figure.subplots(len(cells), len(WAVES), sharex="col", sharey="col", squeeze=False)
    lines = {}
    for row, (label, cell) in zip(grid, cells.items(), strict=True):
        [block] = (i for i, one in enumerate(cell.header["blocks"]) if one["shots"] == shots)
        row[0].set_ylabel(short(label))
        for axes, shift in zip(row, WAVES, strict=True):
            prefix = f"{block}/wave:{shift}:"
            wave = {
                k.removeprefix(prefix): a[0].ravel()
                for k, a in cell.arrays.items()
                if k.startswith(prefix)
            }
            order = wave["query_x"].argsort()
            for key, name, style in (
                ("query_y", "truth", "k"),
                ("before", "before", "C1:"),
                ("after", "adapted", "C0"),
            ):
                if key in wave:
                    [lines[name]] = axes.plot(wave["query_x"][order], wave[key][order], style)
            [lines["support"]] = axes.plot(wave["support_x"], wave["support_y"], "C3^")
            axes.set_ylim(
                np.array([-1.6, 1.6]) * np.abs([*wave["query_y"], *wave["support_y"]]).max()
            )
    for axes, title in zip(grid[0], WAVES.values(), strict=True):
        axes.set_title(title)
    add_legend(figure, lines)
    return figure


def paper_figures(results: Results) -> Iterator[tuple[str, Figure]]:
    drawings = {
        "weights": weights_and_coefficients,
        "training-tables": against_training_tables,
        "steps": against_steps,
        "waves": wave_fits,
    }
    for name, draw in drawings.items():
        for shots in results.shots:
            if figure := draw(results, shots):
                yield f"{name}-{shots}", figure
