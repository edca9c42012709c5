"""Tables for a terminal or a pipe."""

import sys
import textwrap

from benchmark.reports.grid import Entry, Grid
from benchmark.reports.results import Results
from benchmark.reports.tables import TABLES

BOLD, PLAIN = "\x1b[1m", "\x1b[0m"


def render(grid: Grid, terminal: bool) -> str:
    """Aligned columns that never wrap. In a pipe, bold is written **so**."""
    rows = [[Entry(text) for text in grid.header], *grid.rows]
    edge = "" if terminal else "**"
    margins = [
        len(edge) * any(entry.bold for entry in column) for column in zip(*rows, strict=True)
    ]
    widths = [max(len(entry.text) for entry in column) for column in zip(*rows, strict=True)]

    def cell(entry: Entry, index: int) -> str:
        margin, padding = " " * margins[index], " " * (widths[index] - len(entry.text))
        before, after = (edge or BOLD, edge or PLAIN) if entry.bold else (margin, margin)
        text = before + entry.text + after
        return padding + text if index else text + padding

    lines = ["   ".join(map(cell, row, range(len(row)))).rstrip() for row in rows]
    lines.insert(1, "-" * (sum(widths) + 2 * sum(margins) + 3 * (len(widths) - 1)))
    caption = [textwrap.fill(text, 100) if terminal else text for text in grid.caption]
    return "\n".join([grid.title, "", *lines, "", *caption]) + "\n"


def as_text(results: Results, terminal: bool = False) -> str:
    grids = (TABLES[name](results) for name in results.record["config"]["show"])
    return "\n".join(
        render(grid, terminal) if grid.rows else f"{grid.title}: none of these methods has any.\n"
        for grid in grids
    )


def print_tables(results: Results) -> None:
    print(as_text(results, sys.stdout.isatty()), end="", flush=True)
