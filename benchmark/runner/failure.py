"""Why a worker gave no answer."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Failure:
    reason: str  # one line
    traceback: str = ""
    kind: Literal["fault", "input", "no method"] = "fault"
