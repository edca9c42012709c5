"""OpenML-CTR23, the paper's 35 regression tables; downloaded once, or read from --data-dir.

Fischer, Feurer and Bischl (2023). `ctr23.yaml` pins each table's id and credits its makers.
"""

from pathlib import Path

import yaml

from benchmark.data.remote.openml_source import openml_cache
from benchmark.data.remote.openml_suites import fetch_tables, read_tables
from benchmark.data.table import Suite

CATALOGUE = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
_TARGETS = {name: entry["target"] for name, entry in CATALOGUE.items()}


def fetch(data_dir: Path) -> Path:
    """Fill `data_dir` with the tables; returns their folder."""
    ids = {name: entry["id"] for name, entry in CATALOGUE.items()}
    fetch_tables(ids, data_dir / "ctr23", _TARGETS)
    return data_dir / "ctr23"


def load(data_dir: Path | None, seed: int) -> Suite:
    folder = fetch(openml_cache()) if data_dir is None else data_dir / "ctr23"
    return read_tables("ctr23", CATALOGUE, folder, _TARGETS, curated=True)
