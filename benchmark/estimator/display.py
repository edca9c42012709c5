"""A fit as people read it: an equation, tables and a plot."""

import io
import warnings
from collections.abc import Sequence

import matplotlib
import numpy as np
import pandas as pd

from benchmark.estimator.regressor import FewShotRegressor
from benchmark.estimator.validation import Validation
from benchmark.reports.figures import STYLE, new_axes, short
from benchmark.reports.formats import spreadsheet_text
from benchmark.reports.tables import Entry, Grid
from benchmark.reports.text import render

MOST_PLOTTED, MOST_PRINTED = 30, 20
ROUNDING = 0.005  # of the target's spread: the most that printed digits may move a prediction


def printable(text: object) -> str:
    """Without the control characters that would command a terminal."""
    return "".join(character if character.isprintable() else " " for character in str(text))


def coefficients(fitted: FewShotRegressor, level: float) -> pd.DataFrame:
    """A row for each feature that varies. `step` is what the plot moves the feature by."""
    table = pd.DataFrame(fitted.coef_interval(level), columns=["lower", "upper"])
    table = table.assign(feature=fitted.features_, coef=fitted.coef_, penalty=fitted.penalties_)
    encoder = fitted.encoder_
    table = table[fitted.used_].assign(step=encoder.scales_, mean=encoder.means_)
    return table.assign(numeric=encoder.numeric_)[np.isfinite(table["upper"])]


def digits_for(values: float | np.floating, spread: float) -> int:
    """Significant digits that keep `values` to within a small part of `spread`."""
    if not spread or not values:
        return 10
    return int(np.clip(np.ceil(np.log10(values / spread / ROUNDING)) + 1, 4, 17))


def equation_text(fitted: FewShotRegressor, table: pd.DataFrame, target: str) -> str:
    # Large terms that cancel, as with years, need more digits.
    size = (
        abs(fitted.intercept_) + (table["coef"].abs() * (table["mean"].abs() + table["step"])).sum()
    )
    digits = digits_for(size, np.ptp(fitted.y_) / 2)
    lines = [f"{printable(target)} = {fitted.intercept_:.{digits}g}"]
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


def validation_text(validation: Validation) -> str:
    return (
        f"{validation.method} error (root mean square): {validation.error:.4g}; "
        f"the plain mean's: {validation.error_of_mean:.4g}.\n{validation.verdict}\n"
    )


def predictions_text(answers: pd.DataFrame, target: str, level: float, spread: float) -> str:
    digits = digits_for(answers.abs().max(axis=None), spread * 10)
    rows = [
        [str(row), f"{value:.{digits}g}", f"{low:.{digits}g} to {high:.{digits}g}"]
        for row, value, low, high in answers.head(MOST_PRINTED).itertuples()
    ]
    more = [f"And {len(answers) - len(rows):,} more."] if len(answers) > len(rows) else []
    return table_text("Predictions", ["row", target, f"{percent(level)} interval"], rows, more)


def as_csv(frame: pd.DataFrame) -> bytes:
    def cell(value: object) -> object:
        return spreadsheet_text(value) if isinstance(value, str) else value

    safe = frame.map(cell).rename(columns=spreadsheet_text)
    return safe.to_csv(index=False, float_format="%.15g", lineterminator="\r\n").encode()


def coefficient_plot(table: pd.DataFrame, target: str, level: float, suffix: str) -> bytes:
    """The largest effects. A step of one standard deviation makes features' units comparable."""
    effects = table[["coef", "lower", "upper"]].mul(table["step"], axis=0)
    shown = effects.loc[effects["coef"].abs().sort_values().index[-MOST_PLOTTED:]]
    of_all = f", the largest {len(shown)} of {len(table)}" if len(shown) < len(table) else ""
    places = np.arange(len(shown))
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure, axes = new_axes(
            f"Effects with {percent(level)} intervals{of_all}",
            f"Change in {short(printable(target))} for one standard deviation, or for the level",
            "",
            (7.5, 1.6 + 0.25 * len(shown)),
        )
        axes.axvline(0, color="grey", linewidth=0.8)
        axes.hlines(places, shown["lower"], shown["upper"])
        axes.plot(shown["coef"], places, "o")
        axes.set_yticks(places, [short(printable(name)) for name in table["feature"][shown.index]])
        axes.set_ylim(-0.7, len(shown) - 0.3)
        figure.savefig(buffer := io.BytesIO(), format=suffix, dpi=150)
    return buffer.getvalue()
