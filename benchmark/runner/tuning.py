"""Searching a method's parameters with Optuna, on tables that will never be its test."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import optuna
import yaml
from filelock import FileLock
from optuna.trial import TrialState

from benchmark.config import Config, find_config, read_layers
from benchmark.data.splits import marks, without
from benchmark.data.suites import load_suite
from benchmark.data.table import Suite
from benchmark.errors import BenchError
from benchmark.plugins.describe import Description
from benchmark.plugins.registry import Registry
from benchmark.plugins.spec import Spec, parse_spec
from benchmark.reports.results import Results
from benchmark.runner.api import Execution
from benchmark.runner.plan import Plan, make_plan, request_methods
from benchmark.runner.progress import say
from benchmark.runner.record import make_record
from benchmark.runner.store import Store
from benchmark.runner.sweep import sweep, unfinished
from benchmark.runner.workers.pool import LocalPool
from benchmark.storage import hash_of, seed_of, write_atomically
from benchmark.tracking.tracker import Tracker, sqlite_uri

RANDOM_TRIALS = 4  # before the sampler models the earlier ones
UNPRUNED_TRIALS = 2
STAGES = 3  # a trial may be pruned after each share of the splits


def tuning_suite(config: Config, holdout: Sequence[str], data_dir: Path | None) -> Suite:
    """The config's suite, less every table of the suites that will be tested on."""
    suite = load_suite(config.suite, data_dir=data_dir, seed=config.seed)
    held = [
        t for name in holdout for t in load_suite(name, data_dir=data_dir, seed=config.seed).tables
    ]
    if not suite.tables:
        raise BenchError(
            f"{suite.name} has no tables to spare for tuning. Tune on a suite of tables."
        )
    tables = without(suite.tables, held)
    if not tables:
        raise BenchError(f"Every table of {suite.name} is held out. Tune on another --suite.")
    return replace(suite, tables=tuple(tables), missing=())


def suggest(trial: optuna.Trial, space: Mapping[str, Any]) -> dict[str, Any]:
    """A list is a choice. A pair is a range, on a log scale if it spans a factor of 10."""
    values: dict[str, Any] = {}
    for name, choices in space.items():
        if isinstance(choices, list):
            values[name] = trial.suggest_categorical(name, choices)
            continue
        if not isinstance(choices, tuple) or len(choices) != 2:
            raise BenchError(f"search_space[{name!r}] must be a (low, high) pair or a list.")
        low, high = choices
        log = 0 < 10 * low <= high
        if isinstance(low, int) and isinstance(high, int):
            values[name] = trial.suggest_int(name, low, high, log=log)
        else:
            values[name] = float(f"{trial.suggest_float(name, low, high, log=log):.2g}")
    return values


class Search:
    """Trials are ordinary runs on the tuning suite, so they are cached and tracked as such."""

    def __init__(self, config: Config, suite: Suite, how: Execution, pool: LocalPool) -> None:
        self.config, self.suite, self.how, self.pool = config, suite, how, pool
        self.store = Store(how.out)
        self.registry = Registry(how.plugins, config.variants)
        self.tracker = Tracker(self.store, how.tracking_uri) if how.tracking else None

    def plan(self, methods: list[str], name: str = "tuning") -> Plan:
        config = self.config.model_copy(update={"methods": methods, "name": name, "tuned_on": []})
        return make_plan(config, request_methods(config, self.registry, self.pool), self.suite)

    def space(self, label: str, method: Description) -> dict[str, Any]:
        """What the method declares, less what its brackets or its variant's fix."""
        _, chain = self.registry.resolve(parse_spec(label))
        fixed = {name for link in chain for name in link.parameters}
        return {name: values for name, values in method.search_space.items() if name not in fixed}

    def best(self, label: str, method: Description, trials: int) -> dict[str, Any]:
        config, spec, space = self.config, parse_spec(label), self.space(label, method)
        cells = [cell.key for cell in self.plan([label]).cells[label]]
        study = optuna.create_study(
            storage=sqlite_uri(self.store.folder / "optuna.db"),
            study_name=f"{label} {hash_of(cells, space)[:12]}",
            pruner=optuna.pruners.MedianPruner(n_startup_trials=UNPRUNED_TRIALS),
            load_if_exists=True,
        )
        for cut_short in study.get_trials(states=[TrialState.RUNNING]):
            study.tell(cut_short.number, state=TrialState.FAIL)
        while (ended := sum("ended" in trial.user_attrs for trial in study.trials)) < trials:
            # Seeded by position, so that a resumed study asks what an unbroken one would.
            seed = seed_of(config.seed, ended) % 2**32
            study.sampler = optuna.samplers.TPESampler(n_startup_trials=RANDOM_TRIALS, seed=seed)
            trial = study.ask()
            trial.set_user_attr("values", values := suggest(trial, space))
            candidate = Spec(spec.name, spec.parameters | values).label
            state, error = self.evaluate(trial, candidate, f"tuning trial {ended}")
            trial.set_user_attr("ended", True)
            study.tell(trial, error if state == TrialState.COMPLETE else None, state)
            outcome = f"{state.name.lower()} at {abs(error):.4f}"
            say(f"Trial {ended + 1} of {trials}: {candidate} {outcome}")
        if not study.get_trials(states=[TrialState.COMPLETE]):
            raise BenchError(
                f"Every trial of {label} failed; see {self.store.folder / 'failures'}."
            )
        return spec.parameters | study.best_trial.user_attrs["values"]

    def evaluate(self, trial: optuna.Trial, label: str, name: str) -> tuple[TrialState, float]:
        whole = self.plan([label], name)
        count, state = len(whole.splits), TrialState.COMPLETE
        for done in sorted({-(-count * stage // STAGES) for stage in range(1, STAGES + 1)}):
            cells = [cell for cell in whole.cells.get(label, []) if cell.split < done]
            plan = replace(whole, splits=whole.splits[:done], cells={label: cells})
            sweep(
                unfinished(cells, self.store), plan.tables, self.store, self.pool, lambda *_: None
            )
            results = Results.load(self.store, make_record(plan))
            if results.problems:
                say(results.problems[label])
                return TrialState.FAIL, float("nan")
            error = sum(results.by_unit(label, n).mean() for n in results.shots) / len(
                results.shots
            )
            trial.report(results.sign * error, done)
            if done < count and trial.should_prune():
                state = TrialState.PRUNED
                break
        self.store.save_record(results.record)
        if self.tracker:
            self.tracker.sync([results.record], results)
        return state, results.sign * error


def tune(
    config: Config, base: str, holdout: Sequence[str], trials: int, how: Execution, output: Path
) -> None:
    """Write a config that extends `base` with each method's best parameters."""
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    if output.resolve() in read_layers(find_config(base, Path())):
        raise BenchError(f"The result would overwrite {output}, which it extends. Use --output.")
    suite = tuning_suite(config, holdout, how.data_dir)
    with closing(LocalPool(how.jobs, how.timeout)) as pool:
        search = Search(config, suite, how, pool)
        methods = {}
        for label, method in search.plan(config.methods).methods.items():
            if not isinstance(method, Description):
                raise BenchError(f"{label} cannot be loaded: {method.reason}")
            if not search.space(label, method):
                raise BenchError(f"{label} has nothing to tune: it declares no free search_space.")
            methods[label] = method
        names = [parse_spec(label).name for label in methods]
        if len(set(names)) < len(names):
            raise BenchError("A config holds one setting for each method; name each only once.")
        say(f"Tuning on {suite.label}.")
        search.store.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(search.store.folder / ".tuning.lock"):
            best = [search.best(label, method, trials) for label, method in methods.items()]
    tuned = {
        "extends": str(Path(base).resolve()) if Path(base).is_file() else base,
        "description": f"Tuned on {suite.label}, with {trials} trials for each method.",
        "methods": names,
        "target_scale": config.target_scale,
        "parameters": dict(zip(names, best, strict=True)),
        "tuned_on": sorted(
            {*config.tuned_on, *(m for table in suite.tables for m in marks(table))}
        ),
    }
    write_atomically(output, yaml.safe_dump(tuned, sort_keys=False).encode())
    print(yaml.safe_dump(tuned["parameters"], sort_keys=False), end="")
    say(f"Use it with: bench run --config {output}")
