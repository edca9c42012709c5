"""Handwritten characters, N-way K-shot (Lake et al. 2015); downloaded once."""

import hashlib
from collections import defaultdict
from contextlib import suppress
from functools import cache
from io import BytesIO
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

import numpy as np
from PIL import Image

from benchmark.data.remote.downloads import Remote, cache_dir, reading
from benchmark.data.sources import Classes
from benchmark.data.table import Array, SeededSuite, Sides, Suite
from benchmark.errors import BenchError
from benchmark.storage import pack, unpack, write_atomically

BASE = "https://github.com/brendenlake/omniglot/raw/master/python"
ARCHIVES = (
    Remote(f"{BASE}/images_background.zip", "md5:68d2efa1b9178cc56df9314c21c6e718"),
    Remote(f"{BASE}/images_evaluation.zip", "md5:6b91aef0f799c5bb55b94e3f2daec811"),
)
SIDE = 28
#: Of the 1,623 characters: 1,100 to train on, 100 to stop training by, and 423 to test.
CUTS = np.array([1100, 1200]) / 1623


def fetch(data_dir: Path) -> Path:
    for archive in ARCHIVES:
        archive.fetch(data_dir / "omniglot")
    return data_dir / "omniglot"


def decode(content: bytes) -> Array:
    """(characters, drawings, SIDE, SIDE) of uint8, with ink high."""
    characters = defaultdict(list)
    with ZipFile(BytesIO(content)) as archive:
        for path in sorted(map(PurePosixPath, archive.namelist())):
            if path.suffix == ".png" and not path.name.startswith("."):
                image = Image.open(BytesIO(archive.read(str(path)))).convert("L")
                small = image.resize((SIDE, SIDE), Image.Resampling.LANCZOS)
                characters[path.parent].append(255 - np.asarray(small))
    if len({len(drawings) for drawings in characters.values()}) != 1:
        raise ValueError("it needs characters, all with the same number of drawings")
    return np.array(list(characters.values()))


def read_images(path: Path) -> Array:
    """Decoding takes seconds, so its result is cached by the archive's content."""
    with reading(path):
        content = path.read_bytes()
        key = hashlib.sha256(content + Path(__file__).read_bytes()).hexdigest()[:32]
        cached = cache_dir() / "decoded" / key
        with suppress(OSError, ValueError):
            return unpack(cached.read_bytes())[1]["images"]
        images = decode(content)
    with suppress(OSError):
        write_atomically(cached, pack({}, {"images": images}))
    return images


def load(data_dir: Path | None, seed: int) -> Suite:
    folder = data_dir / "omniglot" if data_dir else fetch(cache_dir())
    images = np.concatenate([read_images(folder / archive.name) for archive in ARCHIVES])
    shuffled = np.random.default_rng(seed).permutation(images)
    train, validation, test = np.split(shuffled, np.round(CUTS * len(images)).astype(int))
    # Each quarter turn of a training character is a class of its own.
    train = np.concatenate([np.rot90(train, turns, (2, 3)) for turns in range(4)])

    @cache
    def pool(name: str, ways: int) -> list[Classes]:
        characters = {"train": train, "validation": validation, "test": test}[name]
        if ways > len(characters):
            raise BenchError(f"--ways {ways} is more than the {len(characters)} {name} characters.")
        labels = np.arange(len(characters)).repeat(characters.shape[1])
        pixels = characters.reshape(len(labels), -1)
        return [Classes(name=f"{name} characters", X=pixels, y=labels, unit=1 / 255, ways=ways)]

    def sides(split: int, ways: int | None) -> Sides:
        return pool("train", ways or 5), pool("validation", ways or 5), pool("test", ways or 5)

    return SeededSuite(
        name="omniglot", kind="image", contents=f"{len(images):,} characters", sides=sides
    )
