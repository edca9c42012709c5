"""Download OpenML data sets into Parquet files, target last."""

import os
import re
import sys
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

import pandas as pd

from benchmark.data.remote.downloads import cache_dir
from benchmark.errors import BenchError
from benchmark.storage import write_atomically

SERVER_VARIABLE = "FEWBENCH_OPENML_SERVER"
TIMEOUT_VARIABLE = "FEWBENCH_OPENML_TIMEOUT"


def openml_cache() -> Path:
    """Where downloads are kept, laid out like a `--data-dir`."""
    root = os.environ.get("OPENML_CACHE_DIR")
    # Another server may give the same ids to other data.
    host = urlsplit(os.environ.get(SERVER_VARIABLE, "")).hostname or "openml"
    return (Path(root).expanduser() / "fewbench" if root else cache_dir()) / host


def save(path: Path, content: bytes) -> None:
    try:
        write_atomically(path, content)
    except OSError as error:
        raise BenchError(f"{path} cannot be written: {error.strerror}.") from None


def study_datasets(study: int) -> dict[str, int]:
    """The ids of a study's data sets, by a name that is safe as a file name."""
    with _connected(f"study {study}") as openml:
        try:
            listing = openml.study.get_suite(study)
        except ValueError:  # a study of runs, not of tasks
            listing = openml.study.get_study(study)
        ids: dict[str, int] = {}
        for dataset_id in dict.fromkeys(listing.data or ()):
            name = re.sub(r"[^\w-]", "_", openml.datasets.get_dataset(dataset_id).name)
            is_taken = name.lower() in map(str.lower, ids)
            ids[f"{name}_{dataset_id}" if is_taken else name] = dataset_id
    if not ids:
        raise BenchError(f"OpenML's study {study} has no data sets.")
    return ids


def download(dataset_id: int, path: Path, target: str | None = None) -> None:
    """Save a data set at `path`, with `target` or else its default target as the last column."""
    with _connected(f"data set {dataset_id}") as openml:
        dataset = openml.datasets.get_dataset(dataset_id, download_data=True)
        frame = dataset.get_data()[0]
    targets = [name for name in (dataset.default_target_attribute or "").split(",") if name]
    source = target if target in frame.columns else next(iter(targets), None)
    if source not in frame.columns:
        raise BenchError(f"OpenML's data set {dataset_id} ({dataset.name}) names no target.")
    # Further targets would give the answer away.
    columns = {name: frame[name] for name in frame if name not in (source, *targets)}
    columns[target or source] = frame[source]
    dense = {
        name: column.sparse.to_dense() if isinstance(column.dtype, pd.SparseDtype) else column
        for name, column in columns.items()
    }
    save(path, pd.DataFrame(dense).to_parquet(index=False))
    print(f"Downloaded {path.stem} from OpenML ({len(frame):,} rows)", file=sys.stderr)


def _timeout() -> float:
    seconds = os.environ.get(TIMEOUT_VARIABLE) or "10"
    if not re.fullmatch(r"\d*\.?\d+", seconds) or not float(seconds):
        raise BenchError(f"{TIMEOUT_VARIABLE} must be a number of seconds, not {seconds!r}.")
    return float(seconds)


@contextmanager
def _connected(wanted: str) -> Iterator[Any]:
    """The `openml` package, set to fail fast and to leave no half-written files."""
    import openml
    import requests

    server = os.environ.get(SERVER_VARIABLE) or openml.config.server
    timeout, send = _timeout(), requests.Session.request

    def request(session: requests.Session, *args: Any, **options: Any) -> requests.Response:
        # `openml` offers no timeout, and fails its checksum where `requests` guesses a charset.
        response = send(session, *args, **{**options, "timeout": timeout})
        response.encoding = "utf-8"
        return response

    with (
        tempfile.TemporaryDirectory() as scratch,
        patch.multiple(
            openml.config,
            server=server.rstrip("/"),
            connection_n_retries=1,
            _root_cache_directory=Path(scratch),
        ),
        patch.object(requests.Session, "request", request),
        # Unlike the Parquet copy, the ARFF file has a checksum and declares every category.
        patch.dict(os.environ, OPENML_SKIP_PARQUET="true"),
        warnings.catch_warnings(action="ignore"),
    ):
        try:
            yield openml
        except requests.RequestException:
            raise _unavailable(f"OpenML does not answer at {urlsplit(server).hostname}") from None
        except Exception as error:  # a bad reply surfaces as a KeyError, ExpatError and more
            cause = str(getattr(error, "message", error)).partition("\n")[0][:160]
            raise _unavailable(f"OpenML did not deliver {wanted} ({cause})") from None


def _unavailable(cause: str) -> BenchError:
    return BenchError(
        f"{cause}.\nUse --suite rdata, which needs no network, or --data-dir with a folder that "
        "`bench data fetch` filled on another machine."
    )
