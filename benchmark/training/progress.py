"""How far a meta-training has come."""

from dataclasses import dataclass, field
from typing import Any

#: A fit was still improving if the last quarter of its budget lowered the error by this share.
NOTABLE_GAIN = 0.005


@dataclass
class Progress:
    """One entry in each list for every validation check."""

    steps: list[int] = field(default_factory=list)
    train_loss: list[float] = field(default_factory=list)
    validation_error: list[float] = field(default_factory=list)
    finished: bool = False
    stopped_early: bool = False

    @property
    def step(self) -> int:
        return self.steps[-1] if self.steps else 0

    @property
    def checks_since_best(self) -> int:
        errors = self.validation_error
        return len(errors) - 1 - errors.index(min(errors))

    @property
    def still_improving(self) -> bool:
        checks = zip(self.steps, self.validation_error, strict=True)
        earlier = min((error for step, error in checks if step <= 0.75 * self.step), default=None)
        if self.stopped_early or earlier is None:
            return not self.stopped_early
        return min(self.validation_error) < earlier * (1 - NOTABLE_GAIN)

    def summary(self) -> dict[str, Any]:
        return vars(self) | {"still_improving": self.still_improving}
