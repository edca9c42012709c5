"""Writing a report's files."""

import base64
import io
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import matplotlib
import numpy as np
from jinja2 import Template
from matplotlib.figure import Figure

from benchmark.reports.comparisons import all_tables
from benchmark.reports.figures import STYLE, comparison_figures
from benchmark.reports.formats import as_csv, as_latex, as_markdown, latex_document
from benchmark.reports.paper_figures import paper_figures
from benchmark.reports.results import Results
from benchmark.runner.store import Store
from benchmark.storage import pack

DPI = 120
INDEX = ".report.json"  # the files of the last report, so that none of its stale ones stay


def lay_out_once(figure: Figure) -> None:
    """While a figure has a layout engine, each save draws it twice."""
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)


def figure_files(results: Results) -> dict[str, bytes]:
    files = {}
    with matplotlib.rc_context(STYLE):
        for name, figure in (*comparison_figures(results), *paper_figures(results)):
            lay_out_once(figure)
            for suffix in ("png", "pdf"):
                figure.savefig(buffer := io.BytesIO(), format=suffix, dpi=DPI)
                files[f"{name}.{suffix}"] = buffer.getvalue()
    return files


def report_files(results: Results) -> dict[str, bytes]:
    tables = all_tables(results)
    texts = {
        f"tables/{quote(name, safe='')}.{suffix}": write(grid)
        for name, grid in tables.items()
        for suffix, write in (("md", as_markdown), ("csv", as_csv), ("tex", as_latex))
    }
    texts["report.md"] = "\n".join(map(as_markdown, tables.values()))
    texts["report.tex"] = latex_document(list(tables.values()))
    figures = figure_files(results)
    pictures = {
        name.removesuffix(".png"): base64.b64encode(content).decode()
        for name, content in figures.items()
        if name.endswith(".png")
    }
    page = Template(Path(__file__).with_name("page.html.jinja").read_text(), autoescape=True)
    title = f"fewbench: {results.record['suite']['label']}"
    texts["report.html"] = page.render(title=title, tables=tables, figures=pictures)
    files = {f"figures/{name}": content for name, content in figures.items()}
    return files | {name: text.encode() for name, text in texts.items()}


def write_report(results: Results, folder: Path) -> Path:
    """Returns the HTML page."""
    target, files = Store(folder), report_files(results)
    for name in set(target.read_json(INDEX) or ()) - files.keys():
        if (stale := (target.folder / name).resolve()).is_relative_to(target.folder):
            stale.unlink(missing_ok=True)
    for name, content in files.items():
        target.write(name, content)
    target.write_json(INDEX, list(files))
    return target.folder / "report.html"


def write_archive(results: Results, path: Path) -> None:
    """A run folder with just these scores, in single precision and one small file."""
    with TemporaryDirectory() as scratch:
        store = Store(Path(scratch))
        store.save_record(results.record)
        for method in results.record["methods"].values():
            for place in method["cells"]:
                if cell := results.cells.get(place["key"]):
                    # Figures draw only the first split's coefficients and curves.
                    wanted = ("values", "/penalties", "/true_coef") if place["split"] else ("",)
                    arrays = {
                        k: a.astype(np.float32)
                        for k, a in cell.arrays.items()
                        if k.endswith(wanted)
                    }
                    store.save_cell(place["key"], pack(cell.header, arrays))
        buffer = io.BytesIO()
        with tarfile.open(fileobj=buffer, mode="w:xz") as archive:
            archive.add(scratch, ".")
    Store(path.parent).write(path.name, buffer.getvalue())
