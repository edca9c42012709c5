"""What a table's caption says about how its scores were made."""

from collections import defaultdict

from benchmark.plugins.method import TABULAR
from benchmark.reports.grid import plural
from benchmark.reports.results import Results


def protocol(results: Results) -> str:
    record = results.record
    config = record["config"]
    source = f", meta-trained on {record['train_suite']['label']}" if record["train_suite"] else ""
    queries = "all other rows as" if config["queries"] == "all" else f"up to {config['queries']}"
    classes = set(record["suite"]["classes"].values())
    ways = f"{max(classes)}-way" if len(classes) == 1 else "all classes"
    noun = "table" if record["suite"]["kind"] in TABULAR else "task"
    task = ways if any(classes) else f"target scale: {config['target_scale']}"
    return (
        f"Suite {record['suite']['label']}{source}; {task}; "
        f"config {config['name']}; {plural(len(record['splits']), 'split')}, "
        f"{plural(config['episodes'], 'episode')} a {noun}, {queries} queries, "
        f"seed {config['seed']}."
    )


def made_otherwise(results: Results) -> list[str]:
    """Notes on merged rows that the caption's config does not describe."""
    config, rows = results.record["config"], defaultdict(list)
    for label, method in results.record["methods"].items():
        own = method.get("origin", results.record)["config"]
        keys = ("name", "training", "model_per_shots", "train_seed")
        if changes := [f"{key} {own[key]}" for key in keys if own[key] != config[key]]:
            rows[", ".join(changes)].append(label)
    return [f"From a config with {text}: {', '.join(labels)}." for text, labels in rows.items()]


def footnotes(results: Results) -> dict[str, tuple[str, list[str]]]:
    """By mark: what it says, and the methods that carry it."""
    methods = results.record["methods"]
    fits = {label: results.still_improving(label) for label in methods}
    cut_short = {label: (n, of) for label, (n, of) in fits.items() if n and 2 * n >= of}
    counts = ", ".join(f"{label} {n} of {of}" for label, (n, of) in cut_short.items())
    notes = {
        "†": (f"Fits still improving when their budget ended: {counts}.", list(cut_short)),
        "‡": (
            "Reads the table's unlabelled rows.",
            [m for m in methods if methods[m].get("reads_unlabelled")],
        ),
        "§": (
            "Reads the episode's other queries.",
            [m for m in methods if methods[m].get("reads_queries")],
        ),
    }
    return {mark: note for mark, note in notes.items() if note[1]}


def unit_count(results: Results) -> tuple[int, str]:
    splits = results.record["splits"]
    if results.unit == "split":
        return len(splits), "split"
    return len({name for split in splits for name in split["test"]}), "table"
