"""Our meta-learner: a prior over linear models, refined in rounds that each solve it."""

from dataclasses import dataclass

from benchmark.training.unrolled.learner import UnrolledLearner


@dataclass(kw_only=True, eq=False)
class Unrolled(UnrolledLearner):
    """docs/unrolled.md explains the method and its parameters."""
