"""Training steps beside their baselines, on one thread: python tests/perf/training.py [DATA_DIR]

Needs the `perf` extra. With DATA_DIR it uses ctr23 and Omniglot; without, rdata and no images.
"""

import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import higher
import numpy as np
import torch
import torchopt
from commands import in_a_workers_environment

from benchmark.config import load_config
from benchmark.data.splits import draw_splits
from benchmark.data.suites import load_suite
from benchmark.methods.maml import MAML
from benchmark.methods.ours import Ours
from benchmark.models.layers import task_losses
from benchmark.plugins.method import Setting
from benchmark.training.loop import MetaTraining, train_network


def configured(cls, config, suite, setting, **changes):
    settings = load_config(config, suite=suite)
    method = cls(**settings.training | settings.parameters[cls.__name__.lower()] | changes)
    method.setting = setting
    return method


def seconds_per_step(method, tables, backward, steps):
    """Processor time of sampling, the backward pass and Adam, after one step to warm up."""
    torch.manual_seed(0)
    network, sampler = method.build(), method.sampler(tables, training=True)
    optimizer = torch.optim.AdamW(network.parameters(), method.lr, fused=True)
    for step in range(steps + 1):
        if step == 1:
            start = time.process_time()
        optimizer.zero_grad()
        rng = np.random.default_rng(step)
        backward(method, network, sampler.step(rng, method.tables_per_step, method.tasks_per_step))
        optimizer.step()
    return (time.process_time() - start) / steps


def batched(method, network, groups):
    method.step_loss(network, groups).backward()


def single_tasks(groups):
    for group in groups:
        count = len(group.centre)
        for index in range(count):

            def own(holder, *names, index=index):
                return {n: getattr(holder, n)[index % len(getattr(holder, n))][None] for n in names}

            batch = replace(group.batch, **own(group.batch, "support_x", "support_y", "query_x"))
            answers = own(group, "query_y", "centre", "spread")
            yield replace(group, batch=batch, share=group.share / count, **answers)


def looped(method, network, groups):
    for task in single_tasks(groups):
        (method.loss(network, task) * task.share).backward()


def support_loss(predictor, task):
    return task_losses(predictor(task.batch.support_x[0])[None], task.batch.support_y).sum()


def query_loss(predictor, task):
    return task_losses(predictor(task.batch.query_x[0])[None], task.query_y).sum() * task.share


def with_higher(method, network, groups):
    start = network.predictor
    inner = torch.optim.SGD(start.parameters(), method.inner_lr)
    for task in single_tasks(groups):
        with higher.innerloop_ctx(start, inner, copy_initial_weights=False) as (net, sgd):
            for _ in range(method.inner_steps):
                sgd.step(support_loss(net, task))
            query_loss(net, task).backward()


def with_torchopt(method, network, groups):
    net = network.predictor
    sgd = torchopt.MetaSGD(net, lr=method.inner_lr)
    states = [torchopt.extract_state_dict(one, by="reference") for one in (net, sgd)]
    for task in single_tasks(groups):
        for _ in range(method.inner_steps):
            sgd.step(support_loss(net, task))
        query_loss(net, task).backward()
        for one, state in zip((net, sgd), states, strict=True):
            torchopt.recover_state_dict(one, state)


def report(work, ours, **baselines):
    others = (f"{name} {1e3 * t:.1f} ms ({t / ours:.1f}x)" for name, t in baselines.items())
    print(f"{work}: {1e3 * ours:.1f} ms; {', '.join(others)}", flush=True)


def paper_step(split):
    make = partial(configured, Ours, "paper", "ctr23", Setting(shots=(5,)))
    time_of = partial(seconds_per_step, tables=split.train, steps=6)
    bf16, fp32 = (time_of(make(precision=p), backward=batched) for p in ("auto", "fp32"))
    loop = time_of(make(precision="fp32"), backward=looped)
    for precision, seconds in ((make().machine_choices()["precision"], bf16), ("fp32", fp32)):
        report(f"Ours, paper size, {precision}", seconds, loop=loop)


def maml_step(suite, tables, setting, steps):
    method = configured(MAML, "default", suite, setting)
    plain = configured(MAML, "default", suite, setting, precision="fp32")
    report(
        f"MAML on {suite}",
        seconds_per_step(method, tables, batched, steps),
        higher=seconds_per_step(plain, tables, with_higher, steps),
        torchopt=seconds_per_step(plain, tables, with_torchopt, steps),
    )


def lightning_share(split):
    method = configured(Ours, "default", "rdata", Setting(), steps=100)

    def bare():
        module = MetaTraining(method, split.train, split.validation)
        for step in range(method.steps):
            module.optimizer.zero_grad()
            module.training_step(step).backward()
            module.on_before_optimizer_step(module.optimizer)
            module.optimizer.step()
            if (step + 1) % method.check_every == 0:
                with torch.no_grad():
                    module.check(step + 1)

    full = partial(train_network, method, split.train, split.validation)
    times = {bare: [], full: []}
    for work in [bare, full] * 3:
        start = time.process_time()
        work()
        times[work].append(time.process_time() - start)
    print(f"Lightning's share of training Ours: {1 - min(times[bare]) / min(times[full]):.1%}")


def main(data_dir):
    suite = "ctr23" if data_dir else "rdata"
    [split] = draw_splits(load_suite(suite, data_dir=data_dir), 1, 0)
    paper_step(split)
    maml_step(suite, split.train, Setting(), 20)
    waves = load_suite("sine").sides(0, None)[0]
    maml_step("sine", waves, Setting(shots=(5,), kind="function", inputs=1), 50)
    if data_dir:
        train = load_suite("omniglot", data_dir=data_dir).sides(0, 5)[0]
        maml_step("omniglot", train, Setting(shots=(1,), kind="image", inputs=784, outputs=5), 10)
    lightning_share(split)


if __name__ == "__main__":
    in_a_workers_environment()
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else None)
