"""Writing and naming what is stored: safetensors arrays with a JSON header, and stable hashes."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any
from uuid import uuid4

from safetensors import SafetensorError
from safetensors.numpy import load, save

from benchmark.data.table import Array


def pack(header: dict[str, Any], arrays: dict[str, Array]) -> bytes:
    # safetensors writes the underlying buffer and ignores strides.
    dense = {name: array.copy(order="C") for name, array in arrays.items()}
    return save(dense, metadata={"fewbench": json.dumps(header, default=str)})


def unpack(content: bytes) -> tuple[dict[str, Any], dict[str, Array]]:
    """Raises ValueError for anything but a whole file."""
    try:
        arrays = load(content)
        length = int.from_bytes(content[:8], "little")
        return json.loads(json.loads(content[8 : 8 + length])["__metadata__"]["fewbench"]), arrays
    except (SafetensorError, KeyError) as error:
        raise ValueError("not a whole fewbench file") from error


def write_atomically(path: Path, content: bytes) -> None:
    """Readers see the old file or the new one, whenever the writer dies."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid4().hex}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def hash_of(*parts: Any) -> str:
    """A hash of plain values that is the same in every process."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=repr).encode()).hexdigest()[:32]


def seed_of(*parts: Any) -> int:
    return int(hash_of(*parts), 16)
