"""The error that users see without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class BenchError(ValueError):
    """Bad input or a missing resource. The message names the cause in a line or two."""


def unknown(kind: str, name: str, valid: Iterable[str]) -> BenchError:
    """The error for a misspelt name, with the nearest valid one."""
    spellings = {choice.lower(): choice for choice in valid}
    nearest = get_close_matches(name.lower(), spellings, n=1, cutoff=0.0)
    hint = f"The nearest is {spellings[nearest[0]]!r}." if nearest else "It takes none."
    return BenchError(f"Unknown {kind} {name!r}. {hint}")
