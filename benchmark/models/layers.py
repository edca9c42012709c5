"""Building blocks that several networks share."""

from itertools import pairwise

from torch import nn


def feed_forward(inputs: int, hidden: int, outputs: int, depth: int) -> nn.Sequential:
    """`depth` linear layers with leaky ReLUs between them."""
    layers: list[nn.Module] = []
    for fan_in, fan_out in pairwise([inputs, *[hidden] * (depth - 1), outputs]):
        layers += [nn.Linear(fan_in, fan_out), nn.LeakyReLU(inplace=True)]
    return nn.Sequential(*layers[:-1])
