"""Building blocks that several networks share."""

from itertools import pairwise

import torch
from torch import Tensor, nn


def feed_forward(inputs: int, hidden: int, outputs: int, depth: int) -> nn.Sequential:
    """`depth` linear layers with leaky ReLUs between them."""
    layers: list[nn.Module] = []
    for fan_in, fan_out in pairwise([inputs, *[hidden] * (depth - 1), outputs]):
        layers += [nn.Linear(fan_in, fan_out), nn.LeakyReLU(inplace=True)]
    return nn.Sequential(*layers[:-1])


class Perceptron(nn.Sequential):
    """Nested sequences of linear layers and of layers without weights."""

    def with_weights(self, weights: list[Tensor], x: Tensor) -> Tensor:
        """Each task's weights on its (T, N, M). `vmap` would cost more than this arithmetic."""
        pairs = iter(zip(weights[::2], weights[1::2], strict=True))
        for layer in self.modules():
            if isinstance(layer, nn.Linear):
                weight, bias = next(pairs)
                x = torch.baddbmm(bias[:, None], x, weight.mT)
            elif not isinstance(layer, nn.Sequential):
                x = layer(x)
        return x


def task_losses(outputs: Tensor, targets: Tensor) -> Tensor:
    """Each task's mean loss (T,): squared error, or cross-entropy if the targets are labels."""
    if targets.is_floating_point():
        return (outputs - targets).square().flatten(1).mean(1)
    return nn.functional.cross_entropy(outputs.mT, targets, reduction="none").mean(1)
