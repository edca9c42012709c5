"""`bench report`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from typer import Option

from benchmark import DEFAULT_OUT
from benchmark.cli import options
from benchmark.errors import unknown


def report(
    out: Annotated[
        list[Path] | None,
        Option(metavar="FOLDER", help="A run folder or an archive. Repeat it to merge several."),
    ] = None,
    to: Annotated[
        Path | None, Option(metavar="FOLDER", help="Where to write; OUT/report by default.")
    ] = None,
    run: Annotated[
        str | None, Option(metavar="ID", help="The command to report on; the latest by default.")
    ] = None,
    methods: Annotated[str | None, Option(metavar="A,B", help="Only these, in this order.")] = None,
    archive: Annotated[
        Path | None, Option(metavar="FILE", help="Also pack the scores into one small .tar.xz.")
    ] = None,
    tracking: options.Tracking = True,
    tracking_uri: options.TrackingUri = None,
) -> None:
    """Write tables, figures and a web page from stored scores."""
    from benchmark.plugins.spec import parse_spec, split_list
    from benchmark.reports.merge import merge, open_store
    from benchmark.reports.report import write_archive, write_report
    from benchmark.reports.text import print_tables
    from benchmark.runner.progress import say
    from benchmark.tracking.tracker import Tracker

    first, *_ = paths = out or [DEFAULT_OUT]
    with ExitStack() as stack:
        stores = [open_store(path, stack) for path in paths]
        results, left_out = merge(stores, run)
    for line in left_out:
        say(line)
    if methods:
        labels = [parse_spec(text).label for text in split_list(methods)]
        for label in set(labels) - set(results.methods):
            raise unknown("method in these runs:", label, results.methods)
        results = results.only(labels)
    print_tables(results)
    page = write_report(results, to or (first.parent if first.is_file() else first) / "report")
    if archive:
        write_archive(results, archive)
    if tracking and not first.is_file():
        tracker = Tracker(stores[0], tracking_uri)
        if tracking_uri or tracker.database.exists():
            tracker.attach(results, page)
    say(f"Wrote {page}, with its tables and figures beside it.")
