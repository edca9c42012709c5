"""Files from their makers: checked against a pinned hash, and cached."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile
from zlib import error as DeflateError

from platformdirs import user_cache_path

from benchmark.errors import BenchError

MIRROR = "FEWBENCH_MIRROR"  # a base URL that serves the same files by name
TIMEOUT_SECONDS = 10


@dataclass(frozen=True)
class Remote:
    url: str
    hash: str  # "algorithm:digest"

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]

    def fetch(self, folder: Path) -> Path:
        """The file in `folder`, downloaded unless it is there already."""
        if (folder / self.name).exists():
            return folder / self.name
        import pooch

        pooch.get_logger().setLevel("WARNING")
        mirror = os.environ.get(MIRROR)
        url = f"{mirror.rstrip('/')}/{self.name}" if mirror else self.url
        downloader = pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)
        try:
            return Path(pooch.retrieve(url, self.hash, self.name, folder, downloader=downloader))
        except ValueError:
            raise BenchError(
                f"{url} does not have the expected checksum, so it was not kept."
            ) from None
        except OSError as error:
            raise BenchError(
                f"Cannot download {url} ({type(error).__name__}). Run `bench data fetch` where "
                "there is a network, and pass its folder as --data-dir."
            ) from None


def cache_dir() -> Path:
    return user_cache_path("fewbench")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever a missing or broken file raises into a message that names it."""
    refetch = f"`bench data fetch {path.parent.name} --data-dir {path.parent.parent}`"
    if not path.exists():
        raise BenchError(f"{path} is missing. Get it with {refetch}.")
    try:
        yield
    except (BadZipFile, DeflateError, OSError, LookupError, ValueError, EOFError) as error:
        reason = str(error).partition("\n")[0]
        raise BenchError(f"{path} is broken ({reason}). Delete it and run {refetch}.") from None
