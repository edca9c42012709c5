"""Ours on basis functions of the features: polynomial, or meta-learned (appendix A.3)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal

from pydantic import PositiveInt

from benchmark import Batch
from benchmark.data.linear import apply_coefficients
from benchmark.models.basis import Polynomial, Sigmoids
from benchmark.training.families.generating import Fit

from .ours import GeneratesPenalties, PenaltyNetwork


@dataclass(kw_only=True, eq=False)
class Basis(GeneratesPenalties):
    family: Literal["learned", "polynomial"] = "learned"
    functions: PositiveInt = 1  # learned ones, for each feature

    takes_all_queries: ClassVar[bool] = True

    def build(self) -> "BasisNetwork":
        return BasisNetwork(self)

    def terms(self, features: Sequence[str]) -> list[str]:
        """What each exported coefficient multiplies. The intercept follows them."""
        network: Any = self.network_
        return network.basis.names(features)


class BasisNetwork(PenaltyNetwork):
    def __init__(self, options: Basis) -> None:
        super().__init__(options)
        self.basis = Sigmoids(options.functions) if options.family == "learned" else Polynomial()

    def generate(self, batches: list[Batch]) -> list[Fit]:
        fits = super().generate([replace(b, support_x=self.basis(b.support_x)) for b in batches])
        return [
            fit | {"values": apply_coefficients(fit["coef"], self.basis(batch.query_x))}
            for fit, batch in zip(fits, batches, strict=True)
        ]
