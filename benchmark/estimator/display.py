"""A fit as people read it: an equation, tables and a plot."""

import io
import re
import warnings
from collections.abc import Sequence

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmark.data.table import Array
from benchmark.estimator.base import FewShotEstimator
from benchmark.reports.figures import STYLE, short
from benchmark.reports.formats import spreadsheet_text
from benchmark.reports.grid import Entry, Grid
from benchmark.reports.text import render

MOST_PLOTTED, MOST_PRINTED = 30, 20
ROUNDING = 0.005  # of the target's spread: the most that printed digits may move a prediction


def printable(text: object) -> str:
    """Without the control characters that would command a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", str(text))


def coefficients(fitted: FewShotEstimator, coef: Array, penalties: Array) -> pd.DataFrame:
    """A row for each feature in the model. `step` is what the plot moves the feature by."""
    encoder = fitted.encoder_
    table = pd.DataFrame({"feature": fitted.features_, "coef": coef, "penalty": penalties})
    table = table[fitted.used_].assign(
        step=encoder.scales_, mean=encoder.means_, numeric=encoder.numeric_
    )
    return table[np.isfinite(table["step"]) & ~np.isinf(table["penalty"])].copy()


def digits_for(values: float | np.floating, spread: float) -> int:
    """Significant digits that keep `values` to within a small part of `spread`."""
    if not spread or not values:
        return 10
    return int(np.clip(np.ceil(np.log10(values / spread / ROUNDING)) + 1, 4, 17))


def equation_text(table: pd.DataFrame, intercept: float, target: str, spread: float) -> str:
    # Large terms that cancel, as with years, need more digits.
    terms = table["coef"].abs() * (table["mean"].abs() + table["step"])
    digits = digits_for(abs(intercept) + terms.sum(), spread)
    lines = [f"{printable(target)} = {intercept:.{digits}g}"]
    for name, coef, numeric in zip(table["feature"], table["coef"], table["numeric"], strict=True):
        feature = printable(name) if numeric else f"[{printable(name)}]"
        term = f"{'-' if coef < 0 else '+'} {abs(coef):.{digits}g} * {feature}"
        if len(lines[-1]) + len(term) >= 100:
            lines.append("   ")
        lines[-1] += f" {term}"
    return "\n".join(lines) + "\n"


def table_text(
    title: str, header: list[str], rows: Sequence[Sequence[str]], caption: Sequence[str] = ()
) -> str:
    entries = [[Entry(printable(cell)) for cell in row] for row in rows]
    grid = Grid(title, [printable(name) for name in header], entries, list(caption))
    return render(grid, terminal=True).rstrip() + "\n"


def percent(level: float) -> str:
    return f"{100 * level:g}%"


def coefficients_text(table: pd.DataFrame, level: float) -> str:
    columns = zip(
        *(table[n] for n in ("feature", "coef", "lower", "upper", "penalty")), strict=True
    )
    rows = [
        [
            name,
            f"{coef:.4g}",
            f"{low:.3g} to {high:.3g}",
            "-" if np.isnan(ridge) else f"{ridge:.3g}",
        ]
        for name, coef, low, high, ridge in columns
    ]
    header = ["feature", "coefficient", f"{percent(level)} interval", "penalty"]
    caption = "A larger penalty holds a coefficient nearer its prior. None of this shows a cause."
    return table_text("Coefficients", header, rows, [caption])


def intervals_text(answers: pd.DataFrame, target: str, level: float, spread: float) -> str:
    digits = digits_for(answers.abs().max(axis=None), spread * 10)
    rows = [
        [str(row), f"{value:.{digits}g}", f"{low:.{digits}g} to {high:.{digits}g}"]
        for row, value, low, high in answers.head(MOST_PRINTED).itertuples()
    ]
    return predictions_text(["row", target, f"{percent(level)} interval"], rows, len(answers))


def classes_text(answers: pd.DataFrame, target: str) -> str:
    rows = [
        [str(row), label, f"{max(chances):.2f}"]
        for row, label, *chances in answers.head(MOST_PRINTED).itertuples()
    ]
    return predictions_text(["row", target, "probability"], rows, len(answers))


def predictions_text(header: list[str], rows: list[list[str]], count: int) -> str:
    more = [f"And {count - len(rows):,} more."] if count > len(rows) else []
    return table_text("Predictions", header, rows, more)


def as_csv(frame: pd.DataFrame) -> bytes:
    def cell(value: object) -> object:
        return spreadsheet_text(value) if isinstance(value, str) else value

    safe = frame.map(cell).rename(columns=spreadsheet_text)
    return safe.to_csv(index=False, float_format="%.15g", lineterminator="\r\n").encode()


def coefficient_plot(tables: Sequence[pd.DataFrame], level: float, suffix: str) -> bytes:
    """A panel for each target."""
    heights = [1.4 + 0.25 * min(len(table), MOST_PLOTTED) for table in tables]
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(7.5, sum(heights)), layout="constrained")
        panels = figure.subplots(len(tables), squeeze=False, height_ratios=heights)[:, 0]
        for axes, table in zip(panels, tables, strict=True):
            if len(table):
                draw_effects(axes, table, level)
        figure.savefig(buffer := io.BytesIO(), format=suffix, dpi=150)
    return buffer.getvalue()


def draw_effects(axes: Axes, table: pd.DataFrame, level: float) -> None:
    """The largest effects. A step of one standard deviation makes features' units comparable."""
    effects = table.filter(["coef", "lower", "upper"]).mul(table["step"], axis=0)
    shown = effects.loc[effects["coef"].abs().sort_values().index[-MOST_PLOTTED:]]
    places, title = np.arange(len(shown)), f"Effects on {short(printable(table['target'].iloc[0]))}"
    if "lower" in shown:
        axes.hlines(places, shown["lower"], shown["upper"])
        title += f", with {percent(level)} intervals"
    if len(shown) < len(table):
        title += f": the largest {len(shown)} of {len(table)}"
    axes.axvline(0, color="grey", linewidth=0.8)
    axes.plot(shown["coef"], places, "o")
    axes.set_yticks(places, [short(printable(name)) for name in table["feature"][shown.index]])
    label = "Change for one standard deviation of a number, or for a category's level"
    axes.set(title=title, xlabel=label, ylim=(-0.7, len(shown) - 0.3))
