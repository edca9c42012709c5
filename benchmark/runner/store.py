"""The run folder, which is the record. MLflow and the reports are views of it.

format.json     the layout's version
runs/ID.json    one command: its config, tables, methods and cell keys
cells/KEY       one cell's scores
fits/KEY        a meta-trained model, or a checkpoint on the way to one
failures/KEY    why a cell last failed
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from benchmark.data.table import Array
from benchmark.errors import BenchError
from benchmark.runner.failure import Failure
from benchmark.storage import pack, unpack, write_atomically

FORMAT = 1
Record = dict[str, Any]


@dataclass(frozen=True)
class StoredCell:
    header: dict[str, Any]
    arrays: dict[str, Array]


def row_cells(record: Record, label: str, shots: int) -> list[dict[str, Any]]:
    """The cells behind one entry of the result table."""
    return [cell for cell in record["methods"][label]["cells"] if shots in cell["shots"]]


def rows_of(record: Record) -> dict[tuple[str, int], list[str]]:
    """The keys of those cells, by method and shot count."""
    return {
        (label, shots): [cell["key"] for cell in row_cells(record, label, shots)]
        for label in record["methods"]
        for shots in record["config"]["shots"]
    }


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.expanduser().resolve()
        if self.folder.exists() and not self.folder.is_dir():
            raise BenchError(f"--out takes a folder, and {folder} is a file.")
        version = self.read_json("format.json") or {}
        if version.get("format", FORMAT) > FORMAT:
            raise BenchError(
                f"{folder} has format {version['format']}; upgrade fewbench to open it."
            )

    def write(self, name: str, content: bytes) -> None:
        try:
            write_atomically(self.folder / name, content)
        except OSError as error:
            raise BenchError(
                f"Cannot write to {self.folder}: {error.strerror}. "
                "Finished cells are kept, and the same command goes on from them."
            ) from None

    def write_json(self, name: str, value: Any) -> None:
        self.write(name, json.dumps(value, default=str).encode())

    def read_json(self, name: str) -> Any:
        """None if the file is missing or damaged."""
        try:
            return json.loads((self.folder / name).read_bytes())
        except (FileNotFoundError, ValueError):
            return None

    def read_packed(self, name: str) -> StoredCell | None:
        """None if the file is missing or damaged, so that its content is computed again."""
        try:
            return StoredCell(*unpack((self.folder / name).read_bytes()))
        except (FileNotFoundError, ValueError):
            return None

    def save_record(self, record: Record) -> None:
        self.write_json("format.json", {"format": FORMAT})
        self.write_json(f"runs/{record['id']}.json", record)

    def records(self) -> list[Record]:
        """The commands run here, oldest first."""
        found = (self.read_json(f"runs/{file.name}") for file in self.folder.glob("runs/*.json"))
        return sorted(filter(None, found), key=lambda record: record["started_at"])

    def save_cell(self, key: str, content: bytes) -> None:
        self.write(f"cells/{key}.safetensors", content)
        (self.folder / f"failures/{key}.txt").unlink(missing_ok=True)

    def cell(self, key: str) -> StoredCell | None:
        return self.read_packed(f"cells/{key}.safetensors")

    def has_cell(self, key: str) -> bool:
        return (self.folder / f"cells/{key}.safetensors").exists()

    def save_fit(self, key: str, checkpoint: bytes, seconds: float) -> None:
        content = pack({"seconds": seconds}, {"checkpoint": np.frombuffer(checkpoint, np.uint8)})
        self.write(f"fits/{key}.safetensors", content)

    def fit(self, key: str) -> tuple[bytes | None, float]:
        """A checkpoint, and the seconds of training that it holds."""
        stored = self.read_packed(f"fits/{key}.safetensors")
        if stored is None:
            return None, 0.0
        return stored.arrays["checkpoint"].tobytes(), stored.header["seconds"]

    def save_failure(self, key: str, failure: Failure) -> None:
        text = f"{failure.reason}\n\n{failure.traceback}"
        self.write(f"failures/{key}.txt", text.encode(errors="replace"))

    def failure(self, key: str) -> str | None:
        file = self.folder / f"failures/{key}.txt"
        return file.read_text(encoding="utf-8").partition("\n")[0] if file.exists() else None
