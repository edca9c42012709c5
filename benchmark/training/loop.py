"""The one Lightning module, which trains every meta-learner."""

import logging
import math
import time
import warnings
from collections.abc import Sequence
from copy import deepcopy
from typing import TYPE_CHECKING, Any

import lightning
import numpy as np
import torch
from lightning.fabric.plugins.environments.lightning import LightningEnvironment
from torch import Tensor

from benchmark.data.table import Array, Task
from benchmark.storage import unpack
from benchmark.training.progress import Progress

if TYPE_CHECKING:
    from benchmark.training.learner import MetaLearner

WARM_UP = 0.05  # of the steps, under the cosine schedule


class MetaTraining(lightning.LightningModule):
    """Algorithm 2 of Iwata et al. (2025), with early stopping.

    A step's batch and learning rate follow from the seed and the step's number, and training
    pauses only at a validation check, so a resumed fit equals an unbroken one.
    """

    def __init__(
        self, learner: "MetaLearner", train: Sequence[Task], validation: Sequence[Task]
    ) -> None:
        super().__init__()
        self.learner, self.seed = learner, learner.setting.seed
        self.sampler = learner.sampler(train, training=True)
        self.validation_tasks = learner.sampler(validation, training=False).sweep(
            np.random.default_rng([self.seed, 1]), learner.validation_tasks
        )
        torch.manual_seed(self.seed)
        self.network = learner.build().to(self.sampler.device)
        self.averaged = deepcopy(self.network) if learner.averaging else None
        self.best = deepcopy(self.network)
        self.optimizer = torch.optim.AdamW(
            self.network.parameters(), weight_decay=learner.weight_decay, fused=True
        )
        self.weights: list[Tensor] = list(self.network.parameters())
        self.progress = Progress()
        self.losses: list[Tensor] = []
        self.deadline = time.monotonic() + learner.setting.pause_after

    def configure_optimizers(self) -> torch.optim.Optimizer:
        return self.optimizer

    def learning_rate(self, step: int) -> float:
        learner = self.learner
        if learner.schedule == "constant":
            return learner.lr
        warmth = min(1.0, (step + 1) / (WARM_UP * learner.steps))
        return learner.lr * warmth * (1 + math.cos(math.pi * step / learner.steps)) / 2

    def training_step(self, step: int) -> Tensor:
        learner = self.learner
        if step % learner.check_every == 0:
            torch.manual_seed(self.seed + step)  # for networks with dropout or noise
        self.optimizer.param_groups[0]["lr"] = self.learning_rate(step)
        rng = np.random.default_rng([self.seed, 0, step])
        groups = self.sampler.step(rng, learner.tables_per_step, learner.tasks_per_step)
        loss = learner.step_loss(self.network, groups)
        self.losses.append(loss.detach())
        return loss

    def on_before_optimizer_step(self, optimizer: torch.optim.Optimizer) -> None:
        if self.learner.clip:
            torch.nn.utils.clip_grad_norm_(self.weights, self.learner.clip, foreach=True)

    @torch.no_grad()
    def on_train_batch_end(self, outputs: Any, batch: int, batch_idx: int) -> None:
        done = batch + 1
        if self.averaged is not None:
            weight = max(1 - self.learner.averaging, 1 / done)
            torch._foreach_lerp_(list(self.averaged.parameters()), self.weights, weight)
        if done % self.learner.check_every == 0 or done == self.learner.steps:
            self.check(done)
            self.trainer.should_stop = self.progress.finished or time.monotonic() > self.deadline

    def check(self, step: int) -> None:
        """Score the meta-validation tasks, and keep the best weights."""
        learner, progress = self.learner, self.progress
        network = self.network if self.averaged is None else self.averaged
        network.eval()
        error = sum(float(learner.error(network, g)) * g.share for g in self.validation_tasks)
        network.train()
        if not math.isfinite(error):
            raise FloatingPointError(f"meta-training diverged by step {step}; try a smaller lr")
        progress.steps.append(step)
        progress.train_loss.append(float(torch.stack(self.losses).mean()))
        progress.validation_error.append(error)
        self.losses.clear()
        if progress.checks_since_best == 0:
            self.best.load_state_dict(network.state_dict())
        progress.stopped_early = progress.checks_since_best >= learner.patience
        progress.finished = progress.stopped_early or step == learner.steps

    def arrays(self) -> dict[str, Array]:
        """The best weights when finished; until then, all that is needed to go on."""
        tensors = self.best.state_dict()
        if not self.progress.finished:
            tensors = self.state_dict()
            for index, state in self.optimizer.state_dict()["state"].items():
                tensors |= {f"optimizer.{index}.{name}": value for name, value in state.items()}
        return {name: tensor.cpu().numpy() for name, tensor in tensors.items()}

    def resume(self, checkpoint: bytes) -> None:
        header, arrays = unpack(checkpoint)
        self.progress = Progress(**header["progress"])
        self.load_state_dict({name: torch.tensor(arrays.pop(name)) for name in self.state_dict()})
        saved = self.optimizer.state_dict()
        for key, array in arrays.items():
            _, index, name = key.split(".")
            saved["state"].setdefault(int(index), {})[name] = torch.tensor(array)
        self.optimizer.load_state_dict(saved)


def train_network(
    learner: "MetaLearner", train: Sequence[Task], validation: Sequence[Task]
) -> tuple[Progress, dict[str, Array]]:
    """Train until the budget ends, the error stops falling, or it is time to pause."""
    module = MetaTraining(learner, train, validation)
    if learner.setting.checkpoint:
        module.resume(learner.setting.checkpoint)
    device = module.sampler.device
    logging.getLogger("lightning.pytorch").setLevel(logging.ERROR)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="lightning")
        lightning.Trainer(
            accelerator=device.type,
            devices=1 if device.index is None else [device.index],
            max_epochs=1,
            barebones=True,
            plugins=[LightningEnvironment()],  # a SLURM job's variables are not about this fit
        ).fit(module, range(module.progress.step, learner.steps))
    return module.progress, module.arrays()
