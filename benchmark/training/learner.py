"""The base class of methods that meta-train a torch network."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from importlib import import_module
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
import torch
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn

from benchmark.data.episodes import Episodes
from benchmark.data.sources import Source
from benchmark.data.table import Array, Task
from benchmark.plugins.method import (
    KINDS,
    TABULAR,
    LinearMethod,
    Method,
    Paused,
    Predictions,
    gives_one_line,
)
from benchmark.storage import pack, unpack
from benchmark.training.device import has_fast_bf16, pick_device
from benchmark.training.progress import Progress
from benchmark.training.sampler import Batch, Sampler, SourceSampler, Tasks, to_tensor

MODEL_FORMAT = 1
Decay = Annotated[float, Field(ge=0, lt=1)]
Share = Annotated[float, Field(ge=0, le=1)]
#: Values in one forward pass when predicting. It bounds memory, and small passes stay in cache.
CELLS_PER_PASS = 16_384
ROWS_PER_PASS = 1024  # for examples that are not table rows


@dataclass(kw_only=True, eq=False)
class MetaLearner(Method):
    """Write `build`, returning a network whose forward pass takes a `Batch`.

    The network returns predictions (T, Q) or, if the method is also a `LinearMethod`,
    coefficients (T, M + 1). To return more, use a dict with the fields of `Predictions`.
    The fields below are the training options; docs/methods.md explains them.
    """

    steps: PositiveInt = 600
    lr: PositiveFloat = 3e-3
    schedule: Literal["cosine", "constant"] = "cosine"
    weight_decay: NonNegativeFloat = 0.0
    clip: NonNegativeFloat = 1.0
    averaging: Decay = 0.0
    tasks_per_step: PositiveInt = 32
    tables_per_step: PositiveInt = 4
    max_cells: PositiveInt | None = 1024
    train_queries: PositiveInt = 16
    share_queries: bool = True
    exact_loss: bool = True
    augment: Share = 0.0
    train_tables: PositiveInt | None = None
    check_every: PositiveInt = 50
    patience: PositiveInt = 10
    validation_tasks: PositiveInt = 16
    validation_queries: PositiveInt = 64
    precision: Literal["fp32", "bf16", "auto"] = "fp32"

    kinds: ClassVar[tuple[str, ...]] = ("table", "multi-target")
    takes_training_options: ClassVar[bool] = True
    #: Its network needs little memory for queries, so the support set is not fitted again for each
    #: pass of them.
    takes_all_queries: ClassVar[bool] = False
    search_space: ClassVar[Mapping[str, Any]] = {"lr": (1e-3, 2e-2), "weight_decay": (0.01, 1.0)}

    def build(self) -> nn.Module:
        raise NotImplementedError(f"{type(self).__name__} has no build()")

    def sampler(self, tables: Sequence[Task], *, training: bool) -> Sampler:
        options: dict[str, Any] = {
            "tables": tables,
            "shots": self.setting.shots,
            "target_scale": self.setting.target_scale,
            "queries": self.train_queries if training else self.validation_queries,
            "share_queries": self.share_queries,
            "unlabelled": self.reads_unlabelled,
            "augment": self.augment if training else 0.0,
            "max_cells": self.max_cells if self.setting.kind in TABULAR else None,
            "device": pick_device(),
        }
        if isinstance(tables[0], Source):
            return SourceSampler(several_targets=self.several_targets, **options)
        if self.exact_loss and isinstance(self, LinearMethod):
            options["queries"] = 0
        return Sampler(**options)

    def autocast(self) -> torch.autocast:
        bf16 = self.machine_choices()["precision"] == "bf16"
        return torch.autocast(pick_device().type, torch.bfloat16, enabled=bf16)

    def forward(self, network: nn.Module, batch: Batch) -> dict[str, Tensor]:
        with self.autocast():
            output = network(batch)
        if isinstance(output, Tensor):
            output = {"coef" if isinstance(self, LinearMethod) else "values": output}
        return {name: tensor.float() for name, tensor in output.items()}

    def error(self, network: nn.Module, tasks: Tasks) -> Tensor:
        """Mean squared error on the queries (Eq. 12). Early stopping watches this."""
        return tasks.error(self.forward(network, tasks.batch))

    def loss(self, network: nn.Module, tasks: Tasks) -> Tensor:
        """What training minimises."""
        return self.error(network, tasks)

    def step_loss(self, network: nn.Module, groups: list[Tasks]) -> Tensor:
        return torch.stack([self.loss(network, group) * group.share for group in groups]).sum()

    def prepare(self) -> None:
        import_module("benchmark.training.loop")

    def machine_choices(self) -> dict[str, Any]:
        if self.precision != "auto":
            return {"precision": self.precision}
        return {"precision": "bf16" if has_fast_bf16() else "fp32"}

    def meta_fit(self, train: Sequence[Task], validation: Sequence[Task]) -> None:
        """Train, or go on from `setting.checkpoint`. The saved model is then in `checkpoint_`."""
        checkpoint = self.setting.checkpoint
        if checkpoint is None or not unpack(checkpoint)[0]["progress"]["finished"]:
            from benchmark.training.loop import train_network

            order = np.random.default_rng(self.setting.seed).permutation(len(train))
            train = [train[i] for i in sorted(order[: self.train_tables])]
            progress, arrays = train_network(self, train, validation)
            checkpoint = pack(self.header(progress, [*train, *validation]), arrays)
            if not progress.finished:
                raise Paused(checkpoint)
        self.restore(checkpoint)

    def header(self, progress: Progress, tables: Sequence[Task]) -> dict[str, Any]:
        return {
            "format": MODEL_FORMAT,
            "method": type(self).__module__.rpartition(".")[2],
            "parameters": {field.name: getattr(self, field.name) for field in fields(self)},
            "shots": self.setting.shots,
            "target_scale": self.setting.target_scale,
            "task": {
                name: getattr(self.setting, name)
                for name in ("kind", "inputs", "outputs", "training_classes")
            },
            "trained_on": {table.name: table.digest for table in tables},
            "progress": vars(progress),
        }

    def restore(self, checkpoint: bytes) -> Self:
        """Take the weights of a saved model."""
        header, arrays = unpack(checkpoint)
        self.checkpoint_ = checkpoint
        self.training_ = Progress(**header["progress"]).summary()
        self.network_ = self.build()
        self.network_.load_state_dict({name: torch.tensor(a) for name, a in arrays.items()})
        self.device_ = pick_device()
        self.network_.to(self.device_).eval()
        return self

    def rows_per_pass(self, shots: int, width: int) -> int:
        tabular = self.setting.kind in TABULAR
        return max(shots, CELLS_PER_PASS // width if tabular else ROWS_PER_PASS)

    def predict_episodes(self, batch: Episodes) -> Predictions:
        episodes, shots, width = batch.support_x.shape
        queries = batch.query_x.shape[1]
        linear = gives_one_line(self, batch)
        rows = self.rows_per_pass(shots, width)
        whole = self.reads_queries or (self.takes_all_queries and not linear)
        chunk = queries if whole else 0 if linear else min(queries, rows)
        stride = max(1, rows // (shots + chunk))
        parts = [
            self.predict_part(batch, slice(first, first + stride), chunk)
            for first in range(0, episodes, stride)
        ]
        output = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        return Predictions.linear(batch, **output) if linear else Predictions(**output)

    def predict_part(self, batch: Episodes, episodes: slice, chunk: int) -> dict[str, Array]:
        """Some episodes' outputs, passing `chunk` queries through the network at a time."""

        def tensor(array: Array) -> Tensor:
            return to_tensor(array.astype(np.float32), self.device_)

        targets = batch.support_y[episodes]
        queries = tensor(batch.query_x[episodes, : None if chunk else 0])
        whole = Batch(
            tensor(batch.support_x[episodes]),
            to_tensor(targets, self.device_) if batch.classes else tensor(targets),
            queries,
            None if batch.unlabelled_x is None else tensor(batch.unlabelled_x),
            batch.classes,
        )
        with torch.no_grad():
            passes = [
                self.forward(self.network_, replace(whole, query_x=some))
                for some in queries.split(chunk, dim=1)
            ]
        by_query = {"values": 1, "steps": 2}
        output = passes[0] | {
            name: torch.cat([one[name] for one in passes], axis)
            for name, axis in by_query.items()
            if name in passes[0]
        }
        if batch.classes:  # the network gave logits
            labels = {name: output[name].argmax(-1) for name in by_query if name in output}
            output |= labels | {"probabilities": output["values"].softmax(-1)}
        return {name: value.double().cpu().numpy() for name, value in output.items()}

    def fit_support(self, X: Array, y: Array, unlabelled: Array | None = None) -> Self:
        classes = int(y.max()) + 1 if KINDS[self.setting.kind] else 0
        self.support_ = Episodes(X[None].copy(), y[None].copy(), X[None, :0], unlabelled, classes)
        if gives_one_line(self, self.support_):
            fit = self.predict_episodes(self.support_)
            assert fit.coef is not None
            self.coef_, self.intercept_ = fit.coef[0, :-1], fit.coef[0, -1]
            self.penalties_ = None if fit.penalties is None else fit.penalties[0]
        return self

    def predict(self, X: Array) -> Array:
        if gives_one_line(self, self.support_):
            return X @ self.coef_ + self.intercept_
        return self.predict_episodes(replace(self.support_, query_x=X[None])).values[0]
