"""What `--config paper` would cost here, from two steps of each method.

python tests/perf/paper_cost.py DATA_DIR
"""

import sys
import time
from pathlib import Path

import torch

from benchmark.config import load_config
from benchmark.data.splits import draw_splits
from benchmark.data.suites import load_suite
from benchmark.plugins.loader import import_class
from benchmark.plugins.method import Setting
from benchmark.plugins.registry import Registry

STEPS = 2


def main(data_dir):
    torch.set_num_threads(1)
    config, registry, total = load_config("paper"), Registry(), 0.0
    [split] = draw_splits(load_suite("ctr23", data_dir=data_dir), 1, 0)
    for name in filter(config.parameters.__contains__, config.methods):
        parameters = config.parameters[name]
        method = import_class(registry.plugins[name], {})(
            **config.training | parameters | {"steps": STEPS}
        )
        method.setting = Setting(shots=(5,))
        method.prepare()
        start = time.process_time()
        method.meta_fit(split.train, split.validation)
        seconds = (time.process_time() - start) / STEPS
        days = seconds * config.training["steps"] * config.splits * len(config.shots) / 86400
        total += days
        print(f"{name}: {seconds:.2f} s for a step and its check, {days:.1f} core-days", flush=True)
    print(f"In all: {total:.0f} core-days")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
