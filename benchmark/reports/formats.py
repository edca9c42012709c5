"""A table as Markdown, CSV or LaTeX. Names stay text in each, whatever they contain."""

import csv
import io
import math
import re

from benchmark.reports.grid import Entry, Grid

LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a row's \\ it would start an optional argument
    "*": "{*}",
    "±": r"$\pm$",
    "†": r"\dag{}",
    "‡": r"\ddag{}",
    "§": r"\S{}",
}


def markdown_text(text: str) -> str:
    entities = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
    return re.sub(
        r"[\\`*_\[\]|<>&$~]", lambda m: entities.get(m[0], f"\\{m[0]}"), " ".join(text.split())
    )


def as_markdown(grid: Grid) -> str:
    def cell(entry: Entry) -> str:
        return f"**{markdown_text(entry.text)}**" if entry.bold else markdown_text(entry.text)

    rows = [
        [markdown_text(text) for text in grid.header],
        [":--"] + ["--:"] * (len(grid.header) - 1),
        *([cell(entry) for entry in row] for row in grid.rows),
    ]
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    caption = " ".join(map(markdown_text, grid.caption))
    return f"**{markdown_text(grid.title)}**\n\n{table}\n\n{caption}\n"


def latex_text(text: str) -> str:
    return re.sub("-(?=-)", "-{}", " ".join(text.split()).translate(str.maketrans(LATEX)))


def as_latex(grid: Grid) -> str:
    """Needs the booktabs and graphicx packages. A table wider than the page is scaled to fit."""

    def line(entries: list[Entry]) -> str:
        texts = (latex_text(entry.text) for entry in entries)
        cells = (rf"\textbf{{{t}}}" if e.bold else t for t, e in zip(texts, entries, strict=True))
        return " & ".join(cells) + r" \\"

    return "\n".join(
        [
            r"\begin{table}[htbp]",
            r"\centering",
            rf"\caption{{{latex_text(' '.join([f'{grid.title}.', *grid.caption]))}}}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{l{'r' * (len(grid.header) - 1)}}}",
            r"\toprule",
            line([Entry(text) for text in grid.header]),
            r"\midrule",
            *map(line, grid.rows),
            r"\bottomrule",
            r"\end{tabular}}",
            r"\end{table}",
            "",
        ]
    )


def latex_document(grids: list[Grid]) -> str:
    packages = "\\usepackage[margin=2cm]{geometry}\n\\usepackage{booktabs,graphicx}\n"
    body = "\\clearpage\n".join(map(as_latex, grids))
    return f"\\documentclass{{article}}\n{packages}\\begin{{document}}\n{body}\\end{{document}}\n"


def spreadsheet_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def as_csv(grid: Grid) -> str:
    """Each number of an entry gets a column of its own, at full precision."""
    columns: dict[tuple[int, str], list[str | float]] = {}
    for index, entries in enumerate(zip(*grid.rows, strict=True)):
        for part in dict.fromkeys(name for entry in entries for name in entry.numbers) or [""]:
            values = (e.numbers.get(part, spreadsheet_text(e.text)) for e in entries)
            columns[index, part] = [
                "" if isinstance(v, float) and math.isnan(v) else v for v in values
            ]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(spreadsheet_text(f"{grid.header[i]} {part}".strip()) for i, part in columns)
    writer.writerows(zip(*columns.values(), strict=True))
    return text.getvalue()
