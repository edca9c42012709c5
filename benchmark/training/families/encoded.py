"""The base of methods that encode each example alone, and adapt something on top."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from pydantic import NonNegativeInt, PositiveInt
from torch import nn

from benchmark.models.images import ImageEncoder
from benchmark.models.layers import Perceptron, feed_forward
from benchmark.models.rows import RowEncoder
from benchmark.training.learner import MetaLearner

#: (width, layers) unless parameters say otherwise. Images always take four layers.
SIZES = {
    "table": (16, 1),
    "function": (40, 2),
    "image": (64, 4),
    "graph": (64, 3),
    "molecule": (64, 3),
}


@dataclass(kw_only=True, eq=False)
class EncodesExamples(MetaLearner):
    """The network follows from the kind of task."""

    width: PositiveInt | None = None
    layers: NonNegativeInt | None = None
    heads: PositiveInt = 1  # tables only
    depth: PositiveInt = 2  # tables only: linear layers in each feed-forward network
    gnn: Literal["convolution", "attention", "equivariant"] = "convolution"

    kinds: ClassVar[tuple[str, ...]] = tuple(SIZES)
    several_targets = True

    def objection(self, kind: str) -> str | None:
        if kind == "table" and (width := self.size(kind)[0]) % self.heads:
            return f"width={width} is not a multiple of heads={self.heads}"
        if kind == "graph" and self.gnn == "equivariant":
            return "gnn=equivariant needs coordinates, which only molecules have"
        return super().objection(kind)

    def size(self, kind: str) -> tuple[int, int]:
        width, layers = SIZES[kind]
        return self.width or width, layers if self.layers is None else self.layers

    def encoder(self, *, pooled: bool = True) -> tuple[nn.Module, int]:
        """A network from examples (..., M) to features, and their number if `pooled`."""
        kind, inputs = self.setting.kind, self.setting.inputs
        width, layers = self.size(kind)
        if kind == "table":
            options = {"layers": layers, "heads": self.heads, "depth": self.depth}
            return RowEncoder(width=width, pooled=pooled, **options), width
        if kind == "function":
            sizes = [inputs] + [width] * layers
            hidden = (m for size in sizes[:-1] for m in (nn.Linear(size, width), nn.ReLU()))
            return nn.Sequential(*hidden), sizes[-1]
        if kind == "image":
            images = ImageEncoder(inputs, width)
            return images, images.features
        from benchmark.models.graphs import GraphEncoder

        return GraphEncoder(self.gnn, width, layers, molecules=kind == "molecule"), width

    def predictor(self) -> nn.Sequential:
        """The encoder, and a head that gives each example's number, vector or logits."""
        encoder, features = self.encoder()
        outputs = self.setting.outputs
        head = feed_forward(
            features, features, outputs, self.depth if self.setting.kind == "table" else 1
        )
        container = Perceptron if self.setting.kind == "function" else nn.Sequential
        return container(encoder, head, *([nn.Flatten(-2)] if outputs == 1 else []))
