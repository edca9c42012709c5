"""`bench new` and `bench check`."""

import keyword
import re
from contextlib import closing
from pathlib import Path
from string import Template
from typing import Annotated

from typer import Argument, Exit, Option

from benchmark.cli import options
from benchmark.errors import BenchError

TEMPLATES = Path(__file__).parents[1] / "plugins" / "templates"
#: Enough meta-training to move the weights. The contract is not about accuracy.
BRIEF_TRAINING = {"steps": 3, "tasks_per_step": 4, "validation_tasks": 2}


def new(
    name: Annotated[str, Argument(help="Letters, digits and underscores.")],
    meta: Annotated[bool, Option("--meta", help="A meta-learner, with a torch network.")] = False,
    plugins: Annotated[Path, Option(metavar="FOLDER", help="Where to write it.")] = Path("plugins"),
) -> None:
    """Write a working plugin to start from."""
    from benchmark.plugins.registry import Registry

    class_name = name.title().replace("_", "")
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name) or keyword.iskeyword(class_name):
        raise BenchError(f"{name!r} cannot name a plugin. Use letters, digits and underscores.")
    file = plugins / f"{name.lower()}.py"
    if file.exists() or name.lower() in [
        "all",
        *Registry([plugins] if plugins.is_dir() else []).names,
    ]:
        raise BenchError(f"There is already a method or file named {name!r}. Choose another name.")
    template = TEMPLATES / ("meta_learner.txt" if meta else "single_task.txt")
    plugins.mkdir(parents=True, exist_ok=True)
    file.write_text(Template(template.read_text()).substitute(name=class_name))
    print(f"Wrote {file}. Next:")
    print(f"  bench check {file.stem} --plugins {plugins}")
    print(f"  bench run --methods {file.stem},scaled,ridge --plugins {plugins} --config quick")


def check(
    methods: Annotated[str, Argument(help="Names, with parameters, as in `bench run --methods`.")],
    plugins: options.Plugins = None,
    timeout: Annotated[float, Option(min=1, metavar="SECONDS", help="For each method.")] = 600,
) -> None:
    """Test methods against the contract, and explain each failure."""
    from benchmark.config import load_config
    from benchmark.plugins.contract import Verdict
    from benchmark.plugins.registry import Registry
    from benchmark.runner.failure import Failure
    from benchmark.runner.plan import request_methods
    from benchmark.runner.workers.pool import LocalPool
    from benchmark.runner.workers.worker import Worker

    config = load_config(methods=methods, training=BRIEF_TRAINING)
    passed = True
    with closing(LocalPool(1, timeout)) as pool:
        for request in request_methods(config, Registry(plugins or ()), pool):
            answer = request.answer.result()
            if not isinstance(answer, Failure):
                answer = pool.call_in_turn(Worker.check, answer).result()
            if isinstance(answer, Failure):
                if answer.kind == "input":
                    raise BenchError(answer.reason)
                if answer.kind == "no method" and not request.named:
                    continue
                answer = [Verdict("loads and runs", f"{answer.reason}\n{answer.traceback}".strip())]
            print(request.label)
            for verdict in answer:
                print(
                    f"  FAIL  {verdict.rule}: {verdict.problem}"
                    if verdict.problem
                    else f"  ok    {verdict.rule}"
                )
                passed &= not verdict.problem
    if not passed:
        raise Exit(1)
