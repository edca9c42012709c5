from copy import deepcopy

import numpy as np
import pytest
import torch

from benchmark.data.sources import Classes, Waves
from benchmark.methods.finetune import FineTune
from benchmark.methods.maml import MAML
from benchmark.methods.reptile import Reptile
from benchmark.models.layers import task_losses
from benchmark.plugins.contract import made_up_table
from benchmark.plugins.method import Setting

rng = np.random.default_rng(0)
IMAGES = Classes(name="images", X=rng.random((24, 64), np.float32), y=np.arange(24) % 4, ways=2)
TASKS = {
    "table": (made_up_table(0, 3), {}),
    "function": (Waves(name="sine"), {"inputs": 1}),
    "image": (IMAGES, {"inputs": 64, "outputs": 2, "training_classes": 4}),
}


def set_up(cls, kind, **options):
    """A method, its network and two tasks, in double precision."""
    source, shape = TASKS[kind]
    method = cls(**{"width": 4, "inner_steps": 2, "inner_lr": 0.05, "train_queries": 4} | options)
    method.setting = Setting(shots=(3,), kind=kind, **shape)
    [tasks] = method.sampler([source], training=True).sweep(np.random.default_rng(0), 2)
    for holder in (tasks, tasks.batch):
        for name, value in vars(holder).items():
            if torch.is_tensor(value) and value.is_floating_point():
                vars(holder)[name] = value.double()
    torch.manual_seed(0)
    return method, method.build().double(), tasks


def adapted_by_sgd(method, network, tasks, task):
    """One task's network after plain torch SGD."""
    predictor, batch = deepcopy(network.predictor), tasks.batch
    optimizer = torch.optim.SGD(predictor.parameters(), method.inner_lr)
    for _ in range(method.inner_steps):
        optimizer.zero_grad()
        task_losses(predictor(batch.support_x[task])[None], batch.support_y[task][None]).backward()
        torch.nn.utils.clip_grad_norm_(predictor.parameters(), method.inner_clip)
        optimizer.step()
    return predictor


@pytest.mark.parametrize("kind", TASKS)
@pytest.mark.parametrize("clip", [1e3, 0.1])
def test_the_inner_loop_equals_plain_sgd(kind, clip):
    method, network, tasks = set_up(MAML, kind, inner_clip=clip)
    queries = tasks.batch.query_x[-1]
    with torch.no_grad():
        output = network(tasks.batch)
    expected = adapted_by_sgd(method, network, tasks, 1)(queries)
    torch.testing.assert_close(output["values"][1], expected, atol=1e-6, rtol=0)
    torch.testing.assert_close(output["steps"][1, 0], network.predictor(queries))


@pytest.mark.parametrize("kind", TASKS)
def test_only_the_second_order_meta_gradient_equals_finite_differences(kind):
    slopes = {}
    for second_order in (False, True):
        method, network, tasks = set_up(MAML, kind, second_order=second_order)
        weights = list(network.parameters())
        direction = [torch.randn_like(weight) for weight in weights]
        gradients = torch.autograd.grad(method.loss(network, tasks), weights)
        slopes[second_order] = sum(
            float((g * d).sum()) for g, d in zip(gradients, direction, strict=True)
        )
    losses = []
    with torch.no_grad():
        for step in (1e-7, -2e-7):
            torch._foreach_add_(weights, direction, alpha=step)
            losses.append(float(tasks.error(network(tasks.batch))))
    numerical = (losses[0] - losses[1]) / 2e-7
    assert slopes[True] == pytest.approx(numerical, rel=1e-4)
    assert slopes[False] != pytest.approx(numerical, rel=1e-2)


def test_reptiles_gradient_points_away_from_the_adapted_weights():
    method, network, tasks = set_up(Reptile, "function")
    method.loss(network, tasks).backward()
    ends = [adapted_by_sgd(method, network, tasks, task).parameters() for task in (0, 1)]
    for start, *adapted in zip(network.parameters(), *ends, strict=True):
        torch.testing.assert_close(start.grad, start - sum(adapted) / 2, atol=1e-6, rtol=0)


def test_a_classifier_pretrains_on_the_pools_classes_and_not_the_episodes():
    method, network, tasks = set_up(FineTune, "image")
    logits = network.all_classes(network.predictor[0](tasks.batch.query_x))
    rows = [np.abs(IMAGES.X - x).sum(1).argmin() for x in tasks.batch.query_x.flatten(0, 1).numpy()]
    expected = torch.nn.functional.cross_entropy(logits.flatten(0, 1), torch.tensor(IMAGES.y[rows]))
    assert method.loss(network, tasks).item() == pytest.approx(expected.item())


def test_an_images_prediction_ignores_the_other_queries():
    _, network, tasks = set_up(MAML, "image")
    together = network(tasks.batch)["values"]
    vars(tasks.batch)["query_x"] = tasks.batch.query_x[:, :1]
    torch.testing.assert_close(network(tasks.batch)["values"], together[:, :1])
