"""Choosing a device and a precision."""

import itertools
import tempfile
from functools import cache
from getpass import getuser
from pathlib import Path

import torch
from filelock import BaseFileLock, FileLock, Timeout


@cache
def claim_slot() -> tuple[int, BaseFileLock]:
    """The lowest number that no live process on this machine holds. The lock keeps it ours."""
    for slot in itertools.count():
        lock = FileLock(Path(tempfile.gettempdir(), f"fewbench-{getuser()}-slot-{slot}.lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            continue
        return slot, lock
    raise AssertionError


@cache
def pick_device() -> torch.device:
    """A GPU if there is one. Workers on a machine with several take them in turn."""
    if not torch.cuda.is_available():
        return torch.device("cpu")
    return torch.device("cuda", claim_slot()[0] % torch.cuda.device_count())


@cache
def has_fast_bf16() -> bool:
    if torch.cuda.is_available():
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()
