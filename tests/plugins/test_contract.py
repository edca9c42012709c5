import numpy as np
import pytest

from benchmark import Method
from benchmark.plugins.contract import check_method


def test_every_registered_method_keeps_the_contract(bench):
    listed = bench("list").stdout.partition("Suites")[0]
    names = {line.split()[0] for line in listed.splitlines() if line.startswith("  ")}
    report = bench("check", "all").stdout
    assert {line for line in report.splitlines() if not line.startswith(" ")} == names
    assert names >= {"ours", "maml", "gb+", "notarget"}


class Sound(Method):
    def fit_support(self, X, y):
        self.value = y.mean()
        return self

    def predict(self, X):
        return self.value + X[:, 0]


class Column(Sound):
    def predict(self, X):
        return X[:, :1]


class Unseeded(Sound):
    def fit_support(self, X, y):
        self.value = np.random.default_rng().normal()


class Scribbles(Sound):
    def fit_support(self, X, y):
        X -= X.mean(0)
        return super().fit_support(X, y)


class Transductive(Sound):
    def predict(self, X):
        return X[:, 0] - X[:, 0].mean()


class Remembers(Sound):
    value = 0

    def fit_support(self, X, y):
        self.value += y.mean()


class Divides(Sound):
    def fit_support(self, X, y):
        self.value = np.inf if np.ptp(y) == 0 else 1 / y.std()


class CountsClasses(Sound):
    kinds = ("classification",)

    def meta_fit(self, train, validation):
        self.label = np.bincount(train[0].y).argmax()

    def predict(self, X):
        return np.full(len(X), self.label)


class WantsUnlabelledClasses(CountsClasses):
    reads_unlabelled = True


@pytest.mark.parametrize(
    ("method", "rule"),
    [
        (Column, "gives a finite number for each query"),
        (Unseeded, "repeats its answers"),
        (Scribbles, "leaves its inputs untouched"),
        (Transductive, "predicts a row alone as in a batch"),
        (Remembers, "carries nothing between episodes"),
        (Divides, "copes with a constant target"),
        (WantsUnlabelledClasses, "is built and meta-trains"),
        (CountsClasses, None),
        (Sound, None),
    ],
)
def test_each_rule_catches_its_fault(method, rule):
    assert next((v.rule for v in check_method(method) if v.problem), None) == rule


@pytest.mark.parametrize("flags", [[], ["--meta"]])
def test_three_commands_lead_from_nothing_to_a_row(bench, flags):
    bench("new", "my_idea", *flags)
    assert "FAIL" not in bench("check", "my_idea", "--plugins", "plugins").stdout
    assert "\nmy_idea" in bench.run("my_idea[steps=4]" if flags else "my_idea").stdout
    assert "already" in bench("new", "My_Idea", status=2).stderr


def test_check_explains_a_failure(bench):
    bench.plugin("nan", prediction="np.full(len(X), np.nan)")
    assert "NaN" in bench("check", "nan", "--plugins", "plugins", status=1).stdout
