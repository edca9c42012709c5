import shutil

import optuna
import pandas as pd
import yaml

#: Its best shift is 0. It logs every support value that it sees.
LOGS = "self.value_ = self.shift\nprint(X[0, 0], file=open('seen.txt', 'a'))"


def test_a_study_prunes_resumes_and_never_meets_a_test_table(bench):
    bench.plugin("tunable", extra=LOGS)
    with (bench.plugins / "tunable.py").open("a") as plugin:
        plugin.write("Tunable.search_space = {'shift': (-3.0, 3.0)}\n")
    held = bench.folder / "held"
    held.mkdir()
    for index in range(4):
        shutil.copy(bench.tables / f"t{index}.parquet", held / f"renamed{index}.parquet")
    command = [
        *("tune", "--methods", "tunable", "--suite", bench.tables, "--holdout", held),
        *("--plugins", "plugins", "--out", "out", "--shots", "3", "--splits", "6", "--jobs", "1"),
    ]
    bench(*command, "--trials", "3", "--no-tracking")
    assert bench(*command, "--trials", "7").stderr.count("Trial ") == 4

    storage = f"sqlite:///{bench.folder}/out/optuna.db"
    [name] = optuna.get_all_study_names(storage)
    trials = optuna.load_study(study_name=name, storage=storage).trials
    assert len(trials) == 7
    assert optuna.trial.TrialState.PRUNED in {trial.state for trial in trials}
    tuned = yaml.safe_load((bench.folder / "out/tuned.yaml").read_text())
    shifts = [trial.user_attrs["values"]["shift"] for trial in trials]
    assert tuned["parameters"]["tunable"]["shift"] == min(shifts, key=abs)
    assert len(pd.read_sql("SELECT * FROM runs", f"sqlite:///{bench.folder}/out/mlflow.db")) == 4

    seen = set((bench.folder / "seen.txt").read_text().split())
    (bench.folder / "seen.txt").unlink()
    bench.run("tunable", "--config", "out/tuned.yaml", "--suite", held, "--episodes", "200")
    assert seen
    assert seen.isdisjoint((bench.folder / "seen.txt").read_text().split())
    assert "was tuned on" in bench.run("tunable", "--config", "out/tuned.yaml", status=2).stderr


FLIP = """
from benchmark.methods.centroid import Centroid

class Flip(Centroid):
    search_space = {"flip": [0, 1]}

    def __init__(self, *, flip: int = 0):
        self.flip = flip

    def predict(self, X):
        return super().predict(X) ^ self.flip
"""


def test_accuracy_is_maximised_and_a_config_is_not_overwritten_by_its_child(bench):
    (bench.plugins / "flip.py").write_text(FLIP)
    pd.DataFrame({"x": [i**2 / 7 for i in range(20)], "y": ["a"] * 10 + ["b"] * 10}).to_csv(
        bench.folder / "t.csv", index=False
    )
    (bench.folder / "suite.yaml").write_text("class: y")
    command = ["tune", "--methods", "flip", "--suite", "t.csv", "--plugins", "plugins"]
    command += ["--shots", "3", "--splits", "1", "--out", "out", "--no-tracking"]
    result = bench(*command)
    assert "flip=1" in result.stderr
    assert "flip: 0" in result.stdout
    assert "overwrite" in bench(*command, "--config", "out/tuned.yaml", status=2).stderr
