"""`bench tune`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from benchmark import DEFAULT_OUT
from benchmark.cli import options


def tune(
    methods: Annotated[str, Option(metavar="A,B[KEY=VALUE]", help="Brackets fix a parameter.")],
    suite: Annotated[str, Option(metavar="NAME|FOLDER", help="Tables to tune on.")],
    holdout: Annotated[
        list[str] | None,
        Option(metavar="SUITE", help="A suite that you will test on; its tables are left out."),
    ] = None,
    trials: Annotated[int, Option(min=1, metavar="N", help="In all, for each method.")] = 8,
    splits: Annotated[int, Option(metavar="N", help="Splits in a trial.")] = 4,
    shots: options.Shots = None,
    config: options.ConfigName = "default",
    episodes: options.Episodes = None,
    queries: options.Queries = None,
    target_scale: options.TargetScale = None,
    seed: options.Seed = None,
    data_dir: options.DataDir = None,
    plugins: options.Plugins = None,
    out: options.Out = DEFAULT_OUT,
    output: Annotated[
        Path | None, Option(metavar="FILE", help="The config to write; OUT/tuned.yaml by default.")
    ] = None,
    jobs: options.Jobs = None,
    timeout: options.Timeout = None,
    tracking: options.Tracking = True,
    tracking_uri: options.TrackingUri = None,
) -> None:
    """Search methods' parameters on one suite, and write a config for testing on another."""
    flags = {k: v for k, v in locals().items() if k not in ("holdout", "trials", "output")}
    from benchmark.runner import tuning
    from benchmark.runner.api import settings_from

    settings, how = settings_from(**flags)
    tuning.tune(settings, config, holdout or (), trials, how, output or out / "tuned.yaml")
