"""Suites of OpenML tables, read from a `--data-dir` or from the download cache."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from benchmark.data.describe import describe_table
from benchmark.data.encoding import Encoder, make_table
from benchmark.data.files.reader import naming, read_parquet
from benchmark.data.remote import openml_source
from benchmark.data.table import Suite
from benchmark.errors import BenchError


def fetch_tables(ids: Mapping[str, int], folder: Path, targets: Mapping[str, str]) -> None:
    """Add the tables that `folder` lacks, from the cache or else from OpenML."""
    for name, dataset_id in ids.items():
        path = folder / f"{name}.parquet"
        cached = openml_source.openml_cache() / folder.name / path.name
        if not path.exists() and not cached.exists():
            openml_source.download(dataset_id, cached, targets.get(name))
        if not path.exists():
            openml_source.save(path, cached.read_bytes())


def read_tables(
    suite: str,
    names: Iterable[str],
    folder: Path,
    targets: Mapping[str, str],
    *,
    curated: bool,
) -> Suite:
    """The named tables that `folder` has. A curated suite's column types are taken as they are."""
    tables, missing, notes = [], [], []
    for name in names:
        path = folder / f"{name}.parquet"
        if not path.exists():
            missing.append(name)
            continue
        encoder = Encoder(trust_types=curated)
        with naming(path):
            frame = read_parquet(path)
            target = targets.get(name, frame.columns[-1])
            tables.append(make_table(name, frame, target, encoder=encoder))
        if not curated:
            notes.append(describe_table(tables[-1], encoder.left_out_))
    if not tables:
        raise _not_fetched(suite, folder)
    return Suite(suite, tuple(tables), tuple(missing), tuple(notes))


def fetch_study(study: int, data_dir: Path) -> Path:
    """Fill `data_dir` with a study's tables and the list of them; returns their folder."""
    folder = data_dir / f"openml-{study}"
    cached_listing = openml_source.openml_cache() / folder.name / "manifest.json"
    if not cached_listing.exists():
        listing = json.dumps(openml_source.study_datasets(study), indent=1)
        openml_source.save(cached_listing, listing.encode())
    if not (folder / "manifest.json").exists():
        openml_source.save(folder / "manifest.json", cached_listing.read_bytes())
    fetch_tables(_study_listing(study, folder), folder, {})
    return folder


def load_study(study: int, data_dir: Path | None) -> Suite:
    if data_dir is None:
        folder = fetch_study(study, openml_source.openml_cache())
    else:
        folder = data_dir / f"openml-{study}"
    return read_tables(f"openml:{study}", _study_listing(study, folder), folder, {}, curated=False)


def _study_listing(study: int, folder: Path) -> dict[str, int]:
    try:
        return json.loads((folder / "manifest.json").read_bytes())
    except (OSError, ValueError):
        raise _not_fetched(f"openml:{study}", folder) from None


def _not_fetched(suite: str, folder: Path) -> BenchError:
    return BenchError(
        f"{folder} has no tables of {suite}. "
        f"Fill it with `bench data fetch {suite} --data-dir {folder.parent}`."
    )
