"""What the store keeps about one command."""

import platform
import re
import subprocess
import time
from importlib.metadata import version
from pathlib import Path
from typing import Any

from benchmark.plugins.describe import Description
from benchmark.runner.failure import Failure
from benchmark.runner.plan import Plan
from benchmark.runner.store import Record
from benchmark.runner.workers.pool import usable_cores
from benchmark.storage import hash_of


def git_commit() -> str | None:
    """fewbench's own commit, when it runs from a clone."""
    root = Path(__file__).parents[2]
    if not (root / ".git").exists():
        return None
    command = ["git", "-C", str(root), "describe", "--always", "--dirty", "--abbrev=40"]
    try:
        return subprocess.run(command, capture_output=True, text=True).stdout.strip() or None
    except FileNotFoundError:
        return None


def processor() -> str:
    info = Path("/proc/cpuinfo")
    named = info.exists() and re.search(r"model name\s*: (.*)", info.read_text())
    return named[1] if named else platform.machine()


def method_entry(plan: Plan, label: str) -> dict[str, Any]:
    method: Description | Failure = plan.methods[label]
    if isinstance(method, Failure):
        return {"error": method.reason, "key": hash_of(label, method.reason), "cells": []}
    return {
        "key": method.key,
        "plugin": method.plugin.name,
        "from_folder": bool(method.plugin.file) and not method.plugin.built_in,
        "parameters": method.settings,
        "libraries": method.sources.libraries,
        "meta_learns": method.meta_learns,
        "reads_unlabelled": method.reads_unlabelled,
        "reads_queries": method.reads_queries,
        "cells": [
            {"key": cell.key, "fit": cell.fit_key, "split": cell.split, "shots": list(cell.shots)}
            for cell in plan.cells[label]
        ],
    }


def make_record(plan: Plan) -> Record:
    methods = {label: method_entry(plan, label) for label in plan.methods}
    config = plan.config.model_dump()
    tested = [task for split in plan.splits for task in split.test]
    return {
        "id": hash_of(config, methods)[:12],
        "started_at": time.time(),
        "config": config,
        "suite": {
            "name": plan.suite.name,
            "label": plan.suite.label,
            "kind": plan.suite.kind,
            "missing": plan.suite.missing,
            "tables": {
                task.name: task.digest for task in plan.suite.tables or plan.tables.values()
            },
            "classes": {task.name: getattr(task, "classes", 0) for task in tested},
        },
        "train_suite": plan.train_suite
        and {
            "label": plan.train_suite.label,
            "tables": {table.name: table.digest for table in plan.train_suite.tables},
        },
        "splits": [
            {
                side: [table.name for table in getattr(split, side)]
                for side in ("train", "validation", "test")
            }
            for split in plan.splits
        ],
        "methods": methods,
        "environment": {
            "fewbench": version("fewbench"),
            "git_commit": git_commit(),
            "python": platform.python_version(),
            "platform": platform.platform(),
            "processor": processor(),
            "cores": usable_cores(),
        },
    }
