"""Fill the pages' tables and figures from the archives beside this file: python results/update.py

A page asks for a table with `<!-- ARCHIVE TABLE [METHOD,METHOD] -->` and a closing `<!-- end -->`,
and for a figure of `bench report` with a link to `figures/ARCHIVE.FIGURE.png`.
"""

import re
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import pandas as pd

from benchmark.plugins.spec import split_list
from benchmark.reports.comparisons import provenance_table
from benchmark.reports.formats import as_markdown
from benchmark.reports.grid import Entry, Grid, number, plural
from benchmark.reports.merge import merge, open_store
from benchmark.reports.report import figure_files
from benchmark.reports.results import Results
from benchmark.reports.statistics import LEVEL, corrected, p_values
from benchmark.reports.tables import TABLES, unit_errors

HERE = Path(__file__).parent
BLOCK = re.compile(r"(<!-- (\S+) (\S+)(?: (\S+))? -->\n).*?(<!-- end -->)", re.S)
FIGURE = re.compile(r"figures/([\w-]+)\.([\w-]+\.png)")
PAGES = [HERE.parent / "README.md", *sorted(HERE.glob("*.md"))]


@cache
def load(name: str) -> Results:
    with ExitStack() as stack:
        return merge([open_store(HERE / f"{name}.tar.xz", stack)])[0]


def header(results: Results) -> list[str]:
    return ["Method", *(plural(shots, "shot") for shots in results.shots)]


def beside_the_paper(table: int, reference: str, results: Results) -> Grid:
    """Errors relative to `reference`. The paper has no row for zero, whose error is 1."""
    published = pd.read_csv(HERE / f"paper/table-{table}.csv", index_col=0).rename(columns=int)
    whose = "Both errors are" if reference in published.index else "Our errors are"
    if reference in published.index:
        published /= published.loc[reference]
    means = pd.DataFrame({n: unit_errors(results, n).mean() for n in results.shots})
    means /= means.loc[reference]

    def entry(ours: float, theirs: float) -> Entry:
        return Entry(f"{ours:.3f} / {theirs:.3f} ({ours / theirs - 1:+.0%})")

    rows = [
        [Entry(method), *map(entry, means.loc[method], published.loc[method])]
        for method in published.index
    ]
    caption = f"{whose} divided by those of {reference}."
    return Grid(f"Here / in the paper's Table {table}", header(results), rows, [caption])


def lead(results: Results) -> Grid:
    """The first method against each of the others, under our test and under the paper's."""
    first, *others = results.methods

    def tested(shots: int, pair_by: str, correction: str) -> pd.Series:
        config = results.record["config"] | {"pair_by": pair_by}
        errors = unit_errors(replace(results, record=results.record | {"config": config}), shots)
        raw = p_values(errors[others].to_numpy().T, errors[first].to_numpy())
        return corrected(pd.Series(raw, others), correction)

    def column(shots: int) -> list[Entry]:
        means = unit_errors(results, shots).mean()
        ours, theirs = tested(shots, "table", "holm"), tested(shots, "split", "none")
        return [
            Entry(
                f"{means[m] - means[first]:+.3f} ({number(ours[m])} / {number(theirs[m])})",
                ours[m] < LEVEL,
            )
            for m in others
        ]

    rows = [list(row) for row in zip(map(Entry, others), *map(column, results.shots), strict=True)]
    caption = (
        "In brackets, Wilcoxon p-values: paired by table and Holm-corrected within a column / "
        f"paired by split and uncorrected. Bold: the first is under {LEVEL:.0%}."
    )
    return Grid(f"Error above that of {first}", header(results), rows, [caption])


MAKERS: dict[str, Callable[[Results], Grid]] = {
    **TABLES,
    **{f"table-{n}": partial(beside_the_paper, n, "zero") for n in (1, 2, 6)},
    "table-4": partial(beside_the_paper, 4, "ridge"),
    "lead": lead,
    "provenance": provenance_table,
}


def filled(page: str) -> str:
    def block(match: re.Match[str]) -> str:
        opening, archive, table, methods, closing = match.groups()
        results = load(archive).only(split_list(methods)) if methods else load(archive)
        return f"{opening}{as_markdown(MAKERS[table](results))}{closing}"

    return BLOCK.sub(block, page)


if __name__ == "__main__":
    drawn = cache(lambda archive: figure_files(load(archive)))
    for path in PAGES:
        text = filled(path.read_text(encoding="utf-8"))
        path.write_text(text, encoding="utf-8")
        for archive, name in FIGURE.findall(text):
            (HERE / f"figures/{archive}.{name}").write_bytes(drawn(archive)[name])
