"""`bench data`: download suites, and show how tables are read."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(help="Download suites, and show how tables are read.", no_args_is_help=True)


@app.command()
def fetch(
    suite: Annotated[str, typer.Argument(help="A built-in suite, or openml:ID.")] = "ctr23",
    data_dir: Annotated[
        Path, typer.Option(help="The folder to fill. Tables that it has are kept.")
    ] = Path("data"),
) -> None:
    """Fill a folder that --data-dir reads on a machine without a network."""
    from benchmark.data.suites import fetch_suite

    folder = fetch_suite(suite, data_dir)
    if folder is None:
        typer.echo(f"{suite} needs no download.")
    else:
        typer.echo(f"{folder} is complete. Run with --suite {suite} --data-dir {data_dir}")


@app.command()
def show(
    suite: Annotated[str, typer.Argument(help="A suite's name, a folder, a file, or openml:ID.")],
    data_dir: Annotated[Path | None, typer.Option(help="Local copies of the tables.")] = None,
) -> None:
    """Show what is taken as each table's targets, features and categories."""
    from benchmark.data.describe import describe_table
    from benchmark.data.suites import load_suite

    loaded = load_suite(suite, data_dir=data_dir)
    typer.echo(loaded.label)
    for line in loaded.notes or map(describe_table, loaded.tables):
        typer.echo(line)
    if loaded.missing:
        typer.echo(f"Not in {data_dir}: {', '.join(loaded.missing)}")
