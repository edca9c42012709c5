"""Tables that compare methods more closely than the main one."""

import itertools
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmark.reports.captions import protocol, unit_count
from benchmark.reports.grid import Entry, Grid, number, plural
from benchmark.reports.results import Results
from benchmark.reports.statistics import LEVEL, bootstrap_interval, pairwise
from benchmark.reports.tables import METRICS, TABLES, error_table, unit_errors


def numeric(value: float, text: str | None = None, bold: bool = False) -> Entry:
    return Entry(text or number(value), bold, {"": value})


def ablation_tables(results: Results) -> Iterator[tuple[str, Grid]]:
    """A table for each plugin that ran with several settings, tested among themselves."""
    methods = results.record["methods"]
    for plugin, count in Counter(method.get("plugin") for method in methods.values()).items():
        if plugin and count > 1:
            own = results.only([label for label, m in methods.items() if m.get("plugin") == plugin])
            yield plugin, replace(error_table(own), title=f"Variants of {plugin}")


def dataset_means(results: Results, shots: int) -> pd.DataFrame:
    rows = {label: results.row(label, shots) for label in results.complete(shots)}
    return pd.DataFrame({m: row.groupby("dataset")["value"].mean() for m, row in rows.items()})


def dataset_table(results: Results, shots: int) -> Grid:
    means = dataset_means(results, shots)
    best = (results.sign * means).idxmin(axis=1)
    rows = [
        [
            Entry(str(name)),
            *(numeric(value, bold=label == best[name]) for label, value in row.items()),
        ]
        for name, row in means.iterrows()
    ]
    title = f"Test {METRICS[results.metric]} by data set, {plural(shots, 'shot')}"
    return Grid(title, ["Data set", *means.columns], rows, ["Bold: the row's best, untested."])


def rank_table(results: Results, shots: int) -> Grid:
    errors = unit_errors(results, shots)
    ranks = (results.sign * errors).rank(axis=1)
    best = (results.sign * errors).mean().idxmin()
    wins = (len(errors.columns) - ranks) / max(1, len(errors.columns) - 1)
    rows = []
    for label in ranks.mean().sort_values().index:
        gap = (errors[label] - errors[best]).to_numpy()
        low, high = bootstrap_interval(gap)
        interval = "" if np.isnan(low) else f" ({number(low)} to {number(high)})"
        rows.append(
            [
                Entry(label),
                numeric(ranks[label].mean(), f"{ranks[label].mean():.2f}"),
                numeric(wins[label].mean()),
                Entry(
                    number(gap.mean()) + interval, False, {"": gap.mean(), "low": low, "high": high}
                ),
            ]
        )
    return Grid(
        f"Ranks and effect sizes, {plural(shots, 'shot')}",
        ["Method", "Mean rank", "Win rate", f"Difference from {best}"],
        rows,
        [
            f"Over {plural(*unit_count(results))}. The win rate is against each other method on "
            "each, ties counting half. Intervals are 95% percentile bootstraps over the same units."
        ],
    )


def p_value_table(results: Results, shots: int) -> Grid:
    p_values = pairwise(unit_errors(results, shots))
    rows = [
        [Entry(str(label))]
        + [Entry("") if other == label else numeric(p, bold=p < LEVEL) for other, p in row.items()]
        for label, row in p_values.iterrows()
    ]
    caption = (
        f"Wilcoxon signed-rank over {plural(*unit_count(results))}, Holm-corrected for all "
        f"{len(list(itertools.combinations(p_values, 2)))} pairs. Bold: under {LEVEL:.0%}."
    )
    return Grid(
        f"Pairwise p-values, {plural(shots, 'shot')}", ["Method", *p_values], rows, [caption]
    )


def provenance_table(results: Results) -> Grid:
    methods = results.record["methods"]
    by_command: defaultdict[str, list[str]] = defaultdict(list)
    for label, method in methods.items():
        by_command[method["origin"]["id"]].append(label)
    rows = []
    for labels in by_command.values():
        origin = methods[labels[0]]["origin"]
        config, machine = origin["config"] | {"methods": labels}, origin["environment"]
        keys = {cell["key"] for m in labels for cell in methods[m]["cells"]}
        seconds = sum(
            header["seconds_trained"] + sum(block["seconds"] for block in header["blocks"])
            for header in (results.cells[key].header for key in keys & results.cells.keys())
        )
        flags = {
            **{key: ",".join(map(str, config[key])) for key in ("methods", "shots")},
            **{key: config[key] for key in ("suite", "train_suite", "ways", "episodes", "queries")},
            **{key: config[key] for key in ("target_scale", "seed", "train_seed")},
            "splits": config["splits"] if isinstance(config["splits"], int) else "FILE",
            "config": config["name"],
            "plugins": "FOLDER" if any(methods[m].get("from_folder") for m in labels) else None,
        }
        pairs = [*flags.items(), *(("together", ",".join(names)) for names in config["together"])]
        words = (
            f"--{k.replace('_', '-')} {shlex.quote(str(v))}" for k, v in pairs if v is not None
        )
        cells = [
            f"bench run {' '.join(words)}",
            (machine["git_commit"] or machine["fewbench"]).replace("-dirty", "")[:10]
            + (" with changes" if "-dirty" in (machine["git_commit"] or "") else ""),
            f"{machine['processor']}, {plural(machine['cores'], 'core')}",
            f"{seconds / 60:.1f}",
        ]
        rows.append([Entry(text) for text in cells])
    caption = [
        protocol(results),
        "Minutes are wall time inside the methods, added over all workers.",
    ]
    return Grid(
        "How these scores were made", ["Command", "Commit", "Hardware", "Minutes"], rows, caption
    )


def all_tables(results: Results) -> dict[str, Grid]:
    """Every table that these results can fill, by file name."""
    shown = [name for name in results.record["config"]["show"] if name != "error"]
    tables = {"main": error_table(results)}
    tables |= {name: TABLES[name](results) for name in dict.fromkeys([*shown, "times"])}
    tables |= {f"ablations-{plugin}": grid for plugin, grid in ablation_tables(results)}
    for name, make, least in (
        ("ranks", rank_table, 2),
        ("p-values", p_value_table, 2),
        ("datasets", dataset_table, 1),
    ):
        usable = (shots for shots in results.shots if len(results.complete(shots)) >= least)
        tables |= {f"{name}-{shots}": make(results, shots) for shots in usable}
    tables["provenance"] = provenance_table(results)
    return {name: grid for name, grid in tables.items() if grid.rows}
