"""Flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Suite = Annotated[str | None, Option(metavar="NAME|FOLDER|openml:ID", help="Tasks to test on.")]
ConfigName = Annotated[str, Option(metavar="NAME|FILE", help="A config, which flags override.")]
Shots = Annotated[str | None, Option(metavar="N,N", help="Support set sizes.")]
Plugins = Annotated[
    list[Path] | None, Option(metavar="FOLDER", help="A folder of your own methods. Repeatable.")
]
DataDir = Annotated[
    Path | None, Option(metavar="FOLDER", help="Local copies of the data. Nothing is downloaded.")
]
Out = Annotated[Path, Option(metavar="FOLDER", help="The run folder.")]
Jobs = Annotated[int | None, Option(metavar="N", help="Worker processes; one a core by default.")]
Seed = Annotated[int | None, Option(metavar="N", help="Seed of the splits and episodes.")]
Episodes = Annotated[int | None, Option(metavar="N", help="Episodes for each meta-test table.")]
Queries = Annotated[str | None, Option(metavar="N|all", help="Query rows an episode, at most.")]
TargetScale = Annotated[
    str | None,
    Option(
        metavar="table|support", help="Standardise the target over the table or the support set."
    ),
]
Timeout = Annotated[float | None, Option(metavar="SECONDS", help="Fail a cell that takes longer.")]
Tracking = Annotated[bool, Option(help="Log to MLflow.")]
TrackingUri = Annotated[
    str | None,
    Option(metavar="URI", help="An MLflow server or database, in place of OUT/mlflow.db."),
]
