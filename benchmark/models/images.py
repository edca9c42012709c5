"""The convolutional network of MAML's Omniglot experiment (Finn et al. 2017)."""

import math

from torch import Tensor, nn

LAYERS = 4


class ImageEncoder(nn.Module):
    """Square grey images (..., side^2) -> (..., features), by four strided convolutions.

    Each image is normalised alone. Batch normalisation would let a query see the other queries.
    """

    one_task_at_a_time = True  # vmap makes grouped convolutions, which are slower on a CPU

    def __init__(self, pixels: int, width: int) -> None:
        super().__init__()
        self.side = math.isqrt(pixels)
        self.features = width * math.ceil(self.side / 2**LAYERS) ** 2
        self.layers = nn.Sequential()
        for channels in [1] + [width] * (LAYERS - 1):
            convolution = nn.Conv2d(channels, width, 3, stride=2, padding=1)
            self.layers.extend([convolution, nn.GroupNorm(1, width), nn.ReLU(inplace=True)])

    def forward(self, x: Tensor) -> Tensor:
        images = x.reshape(-1, self.side, self.side, 1).permute(0, 3, 1, 2)  # channels last
        return self.layers(images).reshape(*x.shape[:-1], self.features)
