"""The base of methods that encode a support set with the paper's network."""

from dataclasses import dataclass
from typing import Any

import torch
from pydantic import PositiveInt
from torch import Tensor, nn

from benchmark.models.mvsa import SupportEncoder
from benchmark.training.learner import Decay, MetaLearner
from benchmark.training.sampler import Batch, Tasks


@dataclass(kw_only=True, eq=False)
class EncodesSupport(MetaLearner):
    width: PositiveInt = 32
    layers: PositiveInt = 4
    heads: PositiveInt = 1
    depth: PositiveInt = 2  # linear layers in each feed-forward network
    residual: bool = True  # False: Eq. 6 as printed
    mvsa: bool = True  # False: attention only among the variables of each row
    use_target: bool = True
    # Tables are packed, so many in a step cost little, and they steady the gradient.
    tables_per_step: PositiveInt = 16
    tasks_per_step: PositiveInt = 64
    max_cells: PositiveInt | None = 384
    validation_tasks: PositiveInt = 48
    check_every: PositiveInt = 75
    patience: PositiveInt = 6
    averaging: Decay = 0.99

    def step_loss(self, network: Any, groups: list[Tasks]) -> Tensor:
        """All the step's tables go through the network together."""
        with self.autocast():
            fits = network.generate([group.batch for group in groups])
        errors = (g.error(fit) * g.share for g, fit in zip(groups, fits, strict=True))
        return torch.stack(list(errors)).sum()


Fit = dict[str, Tensor]


class Generator(nn.Module):
    """Subclasses turn the variables' vectors into coefficients."""

    def __init__(self, options: EncodesSupport) -> None:
        super().__init__()
        self.use_target = options.use_target
        names = ("width", "layers", "heads", "depth", "mvsa", "residual")
        self.encoder = SupportEncoder(**{name: getattr(options, name) for name in names})

    def targets(self, batch: Batch) -> Tensor:  # (T, N, C), where C is 0 without the target
        return batch.support_y[..., None][..., : int(self.use_target)]

    def decode(self, batches: list[Batch], codes: list[Tensor]) -> list[Fit]:
        """`codes` holds each batch's (T, N, M + C, H)."""
        raise NotImplementedError

    def generate(self, batches: list[Batch]) -> list[Fit]:
        supports = [(batch.support_x, self.targets(batch)) for batch in batches]
        return self.decode(batches, self.encoder(supports))

    def forward(self, batch: Batch) -> Fit:
        return self.generate([batch])[0]


def feature_counts(batches: list[Batch]) -> list[int]:
    return [batch.support_x.shape[2] for batch in batches]
