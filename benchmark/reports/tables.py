"""The tables that `--show` names."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmark.reports.captions import footnotes, made_otherwise, protocol, unit_count
from benchmark.reports.grid import Entry, Grid, mean_and_error, number, plural
from benchmark.reports.results import Results
from benchmark.reports.statistics import LEVEL, TIE, against_best, fewest_pairs

FAILED = Entry("failed")
METRICS = {"mse": "mean squared error", "accuracy": "accuracy", "log_loss": "log loss"}
SHOWN_STEPS = (0, 1, 2, 3, 5, 10)


def by_shots(
    results: Results, title: str, column: Callable[[int], dict[str, Entry]], caption: list[str]
) -> Grid:
    """The shape of the paper's Table 1: a row for each method, a column for each shot count."""
    notes = footnotes(results)
    columns = [column(shots) if results.complete(shots) else {} for shots in results.shots]
    rows = []
    for label in results.methods:
        marks = "".join(mark for mark, (_, carriers) in notes.items() if label in carriers)
        rows.append([Entry(f"{label} {marks}".strip()), *(c.get(label, FAILED) for c in columns)])
    return Grid(
        title,
        ["Method", *(plural(shots, "shot") for shots in results.shots)],
        rows,
        [
            protocol(results),
            *made_otherwise(results),
            *caption,
            *(f"{mark} {text}" for mark, (text, _) in notes.items()),
            *results.problems.values(),
        ],
    )


def unit_errors(results: Results, shots: int) -> pd.DataFrame:
    return pd.DataFrame({label: results.by_unit(label, shots) for label in results.complete(shots)})


def error_table(results: Results) -> Grid:
    correction = results.record["config"]["correction"]
    pairs, noun = unit_count(results)
    rivals = len(results.methods) - 1
    needed = fewest_pairs(max(rivals, 1), correction)
    adjusted = "Holm-corrected" if correction == "holm" else "uncorrected"
    test = f"Wilcoxon signed-rank, paired by {noun}, {adjusted}"
    if rivals < 1:
        verdict = f"One method, so no test ({test})."
    elif pairs < needed:
        verdict = f"Too few pairs to test: {pairs}, where {needed} are needed ({test})."
    else:
        verdict = f"Bold: not separated from the best at {LEVEL:.0%} ({test})."

    def column(shots: int) -> dict[str, Entry]:
        errors = unit_errors(results, shots)
        tested = rivals > 0 and pairs >= needed
        tied = against_best(results.sign * errors, correction) >= LEVEL if tested else {}
        return {m: mean_and_error(errors[m], bool(tied.get(m))) for m in errors}

    spread = f"Mean ± standard error over {plural(pairs, noun)}."
    caption = [f"{spread} {verdict}"]
    if results.metric == "accuracy":
        chance = np.mean([1 / count for count in results.record["suite"]["classes"].values()])
        caption.append(f"Chance is {chance:.3f}.")
    return by_shots(results, f"Test {METRICS[results.metric]}", column, caption)


def log_loss_table(results: Results) -> Grid:
    having = [
        label
        for label in results.methods
        if all(
            results.is_complete(label, n) and "log_loss" in results.metrics(label, n)
            for n in results.shots
        )
    ]
    grid = error_table(replace(results.only(having), other_metric="log_loss"))
    return replace(
        grid, caption=[*grid.caption, "Methods that give no probabilities are left out."]
    )


def wins_table(results: Results) -> Grid:
    def column(shots: int) -> dict[str, Entry]:
        rows = {label: results.row(label, shots) for label in results.complete(shots)}
        errors = pd.DataFrame({label: row["value"].to_numpy() for label, row in rows.items()})
        wins = (results.sign * errors).le((results.sign * errors).min(axis=1) + TIE, axis=0)
        shares = wins.groupby(next(iter(rows.values()))[results.unit].to_numpy()).mean()
        return {label: mean_and_error(shares[label]) for label in rows}

    caption = f"Ties count for each. Mean ± standard error over {plural(*unit_count(results))}."
    return by_shots(results, "Share of episodes with the best score", column, [caption])


def times_table(results: Results) -> Grid:
    def column(shots: int) -> dict[str, Entry]:
        means = {label: results.times(label, shots).mean() for label in results.complete(shots)}
        return {
            m: Entry(f"{t['train']:.1f} / {t['test']:.3f}", False, t.to_dict())
            for m, t in means.items()
        }

    caption = ["Wall time of one single-threaded worker, as a mean over the splits."]
    if not results.record["config"]["model_per_shots"]:
        caption.append("One meta-training serves all shot counts.")
    return by_shots(results, "Seconds a split: meta-training / meta-test", column, caption)


def known_coefficients(results: Results, label: str, shots: int) -> list[dict[str, np.ndarray]]:
    """For each tested table whose true coefficients are known, the arrays that were kept."""
    return [
        {name.partition("/")[2]: a for name, a in cell.arrays.items() if name.startswith(f"{i}/")}
        for cell in results.cells_of(label, shots).values()
        for i, block in enumerate(cell.header["blocks"])
        if block["shots"] == shots and f"{i}/true_coef" in cell.arrays
    ]


def penalties_table(results: Results) -> Grid:
    def entry(label: str, shots: int) -> Entry:
        tasks = [t for t in known_coefficients(results, label, shots) if "penalties" in t]
        if not tasks:
            return Entry("")
        weights = np.concatenate([task["penalties"][:, :-1] for task in tasks], axis=1)
        matters = np.concatenate([task["true_coef"] != 0 for task in tasks])
        return Entry(
            " / ".join(number(np.median(weights[:, side])) for side in (matters, ~matters))
        )

    grid = by_shots(
        results,
        "Median regularisation weight where the true coefficient is non-zero / zero",
        lambda shots: {label: entry(label, shots) for label in results.complete(shots)},
        [],
    )
    rows = [row for row in grid.rows if any(entry.text for entry in row[1:])]
    return Grid(grid.title, grid.header, rows, grid.caption[:1])


def by_metric(results: Results, title: str, columns: Callable[[str, int], dict[str, str]]) -> Grid:
    """A row for each method and shot count. `columns` gives a row's metrics, by heading."""
    rows = {(m, n): columns(m, n) for n in results.shots for m in results.complete(n)}
    header = sorted({h: None for row in rows.values() for h in row}, key=natural_order)
    return Grid(
        title,
        ["Method", "Shots", *header],
        [
            [Entry(label), Entry(str(shots))]
            + [
                mean_and_error(results.by_unit(label, shots, row[h])) if h in row else Entry("")
                for h in header
            ]
            for (label, shots), row in rows.items()
            if len(row) > 1
        ],
        [f"Mean ± standard error over {plural(*unit_count(results))}."],
    )


def natural_order(text: str) -> list[str]:
    return [word.zfill(9) if word.isdigit() else word for word in text.split()]


def steps_table(results: Results) -> Grid:
    def columns(label: str, shots: int) -> dict[str, str]:
        names = results.step_metrics(label, shots)
        shown = (
            step for step in range(len(names)) if step in SHOWN_STEPS or step == len(names) - 1
        )
        return {plural(step, "step"): names[step] for step in shown}

    title = f"Held-out {METRICS[results.metric]} before adaptation and after gradient steps"
    return by_metric(results, title, columns)


def shifts_table(results: Results) -> Grid:
    def columns(label: str, shots: int) -> dict[str, str]:
        names = (name for name in results.metrics(label, shots) if "_step_" not in name)
        return {
            name.removeprefix("mse").replace("_", " ").strip() or "(as trained)": name
            for name in names
            if name.startswith("mse")
        }

    return by_metric(results, "Test mean squared error under shifts", columns)


TABLES = {
    "error": error_table,
    "log_loss": log_loss_table,
    "wins": wins_table,
    "times": times_table,
    "penalties": penalties_table,
    "steps": steps_table,
    "shifts": shifts_table,
}
