"""Fill the pages' tables from the archives beside this file: python results/update.py

A page asks for a table with `<!-- ARCHIVE TABLE [METHOD,METHOD] -->` and a closing `<!-- end -->`.
"""

import re
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pandas as pd

from benchmark.reports.comparisons import provenance_table
from benchmark.reports.formats import as_markdown
from benchmark.reports.grid import Entry, Grid, plural
from benchmark.reports.merge import merge, open_store
from benchmark.reports.results import Results
from benchmark.reports.tables import TABLES

HERE = Path(__file__).parent
PAGES = [HERE / "README.md", HERE.parent / "README.md"]
BLOCK = re.compile(r"(<!-- (\S+) (\S+)(?: (\S+))? -->\n).*?(<!-- end -->)", re.S)


@cache
def load(name: str) -> Results:
    with ExitStack() as stack:
        return merge([open_store(HERE / f"{name}.tar.xz", stack)])[0]


def beside_the_paper(results: Results) -> Grid:
    rows = []
    for method, published in pd.read_csv(HERE / "paper.csv", index_col=0).iterrows():
        texts = [str(method)]
        for shots, theirs in zip(results.shots, published, strict=True):
            ours = results.by_unit(texts[0], shots).mean() / results.by_unit("zero", shots).mean()
            texts.append(f"{ours:.3f} / {theirs:.3f} ({ours / theirs - 1:+.0%})")
        rows.append([Entry(text) for text in texts])
    header = ["Method", *(plural(shots, "shot") for shots in results.shots)]
    caption = "Our errors are divided by those of zero on the same queries."
    return Grid("Here / in the paper's Table 1", header, rows, [caption])


def filled(page: str) -> str:
    def block(match: re.Match[str]) -> str:
        opening, archive, table, methods, closing = match.groups()
        results = load(archive).only(methods.split(",")) if methods else load(archive)
        make = (TABLES | {"paper": beside_the_paper, "provenance": provenance_table})[table]
        return f"{opening}{as_markdown(make(results))}{closing}"

    return BLOCK.sub(block, page)


if __name__ == "__main__":
    for path in PAGES:
        path.write_text(filled(path.read_text(encoding="utf-8")), encoding="utf-8")
