"""MLflow as a view of the store: one run for each method and shot count, the splits as steps."""

import logging
import os
import re
import sqlite3
import time
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from filelock import FileLock

from benchmark.errors import BenchError
from benchmark.reports.results import Results
from benchmark.runner.progress import say
from benchmark.runner.store import Record, Store, rows_of
from benchmark.storage import hash_of

EXPERIMENT = "fewbench"
#: Without it the web interface shows runs as evaluations of language models.
EXPERIMENT_TAGS = {"mlflow.experimentKind": "custom_model_development"}
SYNC_SECONDS = 120.0
#: MLflow reads these when it is imported. The first two stop calls to the outside.
ENVIRONMENT = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "1",
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "15",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
}


def sqlite_uri(path: Path) -> str:
    return f"sqlite:///{quote(str(path))}"


def redact(text: str, uri: str) -> str:
    """`text` without the credentials of `uri`."""
    login = uri.partition("://")[2].rpartition("@")[0]
    secrets = [login, login.partition(":")[2], *re.findall(r"[?&][^=&]+=([^&]+)", uri)]
    for secret in filter(None, secrets):
        for spelling in (secret, unquote(secret), quote(secret, safe="")):
            text = text.replace(spelling, "***")
    return text


def repoint_artifacts(folder: Path) -> None:
    """MLflow stores absolute artifact paths, which moving the run folder would break."""
    root = (folder / "artifacts").as_uri()
    with closing(sqlite3.connect(folder / "mlflow.db", timeout=30)) as database, database:
        find = "SELECT artifact_location FROM experiments WHERE name = ? AND artifact_location != ?"
        for (old,) in database.execute(find, (EXPERIMENT, root)).fetchall():
            for table, column in (("experiments", "artifact_location"), ("runs", "artifact_uri")):
                database.execute(
                    f"UPDATE {table} SET {column} = replace({column}, ?, ?)", (old, root)
                )


class Tracker:
    """Logs whatever the store has and MLflow lacks. Any step can be cut short and done again.

    A ledger in the store lists what is logged, so that MLflow is only imported for new results.
    """

    def __init__(self, store: Store, uri: str | None) -> None:
        self.store, self.local = store, uri is None
        self.database = store.folder / "mlflow.db"
        self.uri = uri or sqlite_uri(self.database)
        scheme, separator, rest = self.uri.partition("://")
        if not separator or scheme == "file":
            raise BenchError("--tracking-uri takes an http(s):// server or a database URI.")
        place = rest.rpartition("@")[2].partition("?")[0]
        self.ledger = f"tracking/{'local' if self.local else hash_of(scheme, place)}.json"
        self.next_sync = time.monotonic() + SYNC_SECONDS

    @cached_property
    def client(self) -> Any:
        for name, value in ENVIRONMENT.items():
            os.environ.setdefault(name, value)
        from mlflow import MlflowClient

        # Its log lines can quote the URI. Failures are reported here, without credentials.
        for name in ("mlflow", "alembic"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        if self.local and not self.database.exists():
            # A kill during MLflow's migrations would leave a database that never opens again.
            draft = self.store.folder / f".mlflow-{os.getpid()}.tmp"
            draft.unlink(missing_ok=True)
            MlflowClient(sqlite_uri(draft)).search_experiments()
            draft.replace(self.database)
        elif not self.local and not urlsplit(self.uri).scheme.startswith(
            ("http", "sqlite", "databricks")
        ):
            from sqlalchemy import create_engine

            create_engine(self.uri).connect().close()  # MLflow would retry for minutes
        return MlflowClient(self.uri)

    @cached_property
    def experiment(self) -> str:
        client = self.client
        if self.local:
            repoint_artifacts(self.store.folder)
        if found := client.get_experiment_by_name(EXPERIMENT):
            return found.experiment_id
        served = self.uri.startswith(("http", "databricks"))
        root = None if served else (self.store.folder / "artifacts").as_uri()
        return client.create_experiment(EXPERIMENT, root, EXPERIMENT_TAGS)

    def check(self) -> None:
        """Refuse a missing driver, and warn of a server that does not answer, before a long run."""
        try:
            _ = self.local or self.experiment
        except ImportError as error:
            raise BenchError(
                f"--tracking-uri needs the module {error.name!r}; install it."
            ) from None
        except Exception as error:
            self.report(error)

    def report(self, error: Exception) -> None:
        reason = redact(f"{type(error).__name__}: {error}", self.uri).partition("\n")[0]
        say(f"Cannot log to MLflow ({reason[:300]}). A later run on this folder catches up.")

    def sync_now_and_then(self, record: Record) -> None:
        """During a long run, log the methods that have finished."""
        if time.monotonic() > self.next_sync:
            worked = self.sync([record], None)
            self.next_sync = time.monotonic() + SYNC_SECONDS * (1 if worked else 10)

    def finish(self, results: Results) -> None:
        """Log this command, and whatever earlier ones left unlogged."""
        if self.sync(self.store.records(), results) and self.local:
            say(f"Logged to MLflow. Open it with: bench ui --out {self.store.folder}")

    def sync(self, records: list[Record], current: Results | None) -> bool:
        try:
            with FileLock(self.store.folder / ".tracking.lock"):
                if self.local and not self.database.exists():
                    self.store.write_json(self.ledger, [])
                logged = set(self.store.read_json(self.ledger) or ())
                for record in records:
                    if current and record["id"] == current.record["id"]:
                        # A server may have lost its runs since the ledger was written.
                        logged |= self.log_record(record, logged if self.local else set(), current)
                    else:
                        logged |= self.log_record(record, logged, None)
                self.store.write_json(self.ledger, sorted(logged))
        except Exception as error:
            self.report(error)
            return False
        return True

    def log_record(self, record: Record, logged: set[str], results: Results | None) -> set[str]:
        """Log the record's finished rows, and return their entries for the ledger."""
        rows = rows_of(record)
        finished = [
            row for row, keys in rows.items() if keys and all(map(self.store.has_cell, keys))
        ]
        whole = len(finished) == len(rows)
        final = whole or results is not None  # then the result table is attached
        entries = {row: hash_of(record["id"], row, whole, final) for row in finished}
        new = [row for row, entry in entries.items() if entry not in logged]
        if new:
            experiment = self.experiment
            from benchmark.tracking.mlflow_runs import log_rows

            results = results or Results.load(self.store, record)
            new = [row for row in new if results.is_complete(*row)]
            log_rows(self.client, experiment, results, new, attach=final)
        return {entries[row] for row in new}

    def attach(self, results: Results, page: Path) -> None:
        """Add a report to the runs of its rows."""
        if not self.sync(self.store.records(), None):
            return
        try:
            experiment = self.experiment
            from benchmark.tracking.mlflow_runs import find_run

            for row in rows_of(results.record):
                if run := find_run(self.client, experiment, results.record, row):
                    self.client.log_artifact(run.info.run_id, str(page))
        except Exception as error:
            self.report(error)
