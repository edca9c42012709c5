"""MAML's inner loop, for any network: gradient steps on many tasks at once (Finn et al. 2017)."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn
from torch.func import functional_call, vmap

from benchmark.models.layers import Perceptron, task_losses

Weights = dict[str, Tensor]  # each with a leading axis of T tasks


def apply(network: nn.Module, weights: Weights, x: Tensor) -> Tensor:
    """Each task's weights on its own inputs (T, N, M), or on shared ones (1, N, M)."""

    def one_task(own: Weights, inputs: Tensor) -> Tensor:
        return functional_call(network, own, inputs, tie_weights=False)

    x = x.expand(len(next(iter(weights.values()))), *x.shape[1:])
    if isinstance(network, Perceptron):
        return network.with_weights(list(weights.values()), x)
    if not any(getattr(part, "one_task_at_a_time", False) for part in network.children()):
        return vmap(one_task)(weights, x)
    by_task = zip(*(weight.unbind() for weight in weights.values()), strict=True)
    return torch.stack(
        [
            one_task(dict(zip(weights, own, strict=True)), rows)
            for own, rows in zip(by_task, x, strict=True)
        ]
    )


def clipped(gradients: tuple[Tensor, ...], limit: float) -> tuple[Tensor, ...]:
    def norms() -> Tensor:
        return torch.cat([gradient.flatten(1) for gradient in gradients], 1).norm(dim=1)  # (T,)

    with torch.no_grad():
        if norms().max() <= limit:
            return gradients
    scale = limit / norms().clamp(min=limit)
    return tuple(gradient * scale.view(-1, *[1] * (gradient.ndim - 1)) for gradient in gradients)


def adapt(
    network: nn.Module,
    x: Tensor,
    y: Tensor,
    *,
    steps: int,
    lr: float,
    second_order: bool,
    clip: float | None = None,
) -> Iterator[Weights]:
    """Yield the tasks' weights before adaptation and after each step.

    Tasks do not interact, so the gradient of their summed loss holds each one's own. Without
    `second_order` it counts as a constant, which is first-order MAML. `clip` bounds each task's
    gradient norm: one outlying target can otherwise send its weights to infinity.
    """
    weights = {name: p.expand(len(x), *p.shape) for name, p in network.named_parameters()}
    yield weights
    second_order &= torch.is_grad_enabled()
    for _ in range(steps):
        with torch.enable_grad():
            inputs = (
                weights
                if second_order
                else {n: w.detach().requires_grad_() for n, w in weights.items()}
            )
            total = task_losses(apply(network, inputs, x), y).sum()
            gradients = torch.autograd.grad(total, list(inputs.values()), create_graph=second_order)
        if clip:
            gradients = clipped(gradients, clip)
        weights = {
            name: torch.add(weight, gradient, alpha=-lr)
            for (name, weight), gradient in zip(weights.items(), gradients, strict=True)
        }
        yield weights
