"""`bench run`."""

from typing import Annotated

from typer import Exit, Option

from benchmark import DEFAULT_OUT
from benchmark.cli import options


def run(
    methods: Annotated[
        str | None, Option(metavar="A,B[KEY=VALUE]", help="Names, import paths, or all.")
    ] = None,
    shots: options.Shots = None,
    ways: Annotated[int | None, Option(metavar="N", help="Classes in an episode.")] = None,
    suite: options.Suite = None,
    config: options.ConfigName = "default",
    data_dir: options.DataDir = None,
    splits: Annotated[
        str | None, Option(metavar="N|FILE", help="How many splits, or a YAML file of them.")
    ] = None,
    episodes: options.Episodes = None,
    queries: options.Queries = None,
    target_scale: options.TargetScale = None,
    seed: options.Seed = None,
    train_seed: Annotated[
        int | None, Option(metavar="N", help="Seed of the methods; --seed by default.")
    ] = None,
    train_suite: Annotated[
        str | None,
        Option(metavar="SUITE", help="Meta-train on this suite, and test all of --suite."),
    ] = None,
    together: Annotated[
        list[str] | None, Option(metavar="A,B", help="Tables to keep on one side. Repeatable.")
    ] = None,
    show: Annotated[
        str | None,
        Option(
            metavar="TABLES", help="Any of error, log_loss, wins, times, penalties, steps, shifts."
        ),
    ] = None,
    plugins: options.Plugins = None,
    out: options.Out = DEFAULT_OUT,
    export: Annotated[
        bool, Option("--export", help="Write episodes, predictions and models to OUT/export.")
    ] = False,
    jobs: options.Jobs = None,
    timeout: options.Timeout = None,
    checkpoint_seconds: Annotated[
        float, Option(metavar="SECONDS", help="Time between a meta-training's checkpoints.")
    ] = 60.0,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run the cells on this Dask cluster.")
    ] = None,
    tracking: options.Tracking = True,
    tracking_uri: options.TrackingUri = None,
) -> None:
    """Compare methods on a suite, and print a significance-tested table."""
    flags = dict(locals())
    from benchmark.plugins.spec import split_list
    from benchmark.runner.api import execute, settings_from

    flags["together"] = together and [split_list(names) for names in together]
    if execute(*settings_from(**flags)).problems:
        raise Exit(1)
