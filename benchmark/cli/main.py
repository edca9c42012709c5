"""The entry point: the commands, and how errors and signals end them."""

import atexit
import gc
import signal
import sys
from types import FrameType

from typer import Typer

from benchmark.cli import data
from benchmark.cli.fit import fit
from benchmark.cli.listing import list_all
from benchmark.cli.plugin import check, new
from benchmark.cli.pretrain import pretrain
from benchmark.cli.report import report
from benchmark.cli.run import run
from benchmark.cli.tune import tune
from benchmark.cli.ui import ui
from benchmark.errors import BenchError

app = Typer(
    help="A few-shot learning benchmark, and a readable regression for a handful of rows.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables, credentials among them
    rich_markup_mode=None,
)
app.command()(run)
app.command("list")(list_all)
for command in (report, ui, tune, fit, new, check, pretrain):
    app.command()(command)
app.add_typer(data.app, name="data")


def stop(number: int, frame: FrameType | None) -> None:
    """Unwind, so that workers and servers are stopped."""
    raise SystemExit(128 + number)


def main() -> None:
    atexit.register(gc.freeze)  # a last collection among the libraries' objects takes up to 0.4 s
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # as it is under nohup
        signal.signal(signal.SIGHUP, stop)
    try:
        app()
    except (BenchError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
