import pytest

from benchmark import BenchError
from benchmark.config import list_configs, load_config
from benchmark.plugins.registry import Registry
from benchmark.plugins.spec import parse_spec


@pytest.mark.parametrize("name", list_configs())
def test_built_in_configs_name_real_methods(name):
    config = load_config(name)
    assert {parse_spec(text).name for text in config.methods} <= set(Registry().names)


def test_later_layers_win(tmp_path):
    (tmp_path / "a.yaml").write_text("episodes: 3\nparameters: {Ours: {lr: 1e-2, steps: 9}}")
    (tmp_path / "b.yaml").write_text("extends: a.yaml\nseed: 4\ntraining: {steps: 5}")
    config = load_config(tmp_path / "b.yaml", seed=7, shots="5,3,3")
    assert (config.episodes, config.seed, config.shots, config.splits) == (3, 7, [3, 5], 20)
    assert config.parameters["ours"]["lr"] == 0.01
    assert (config.training | config.parameters["ours"])["steps"] == 5


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("epsiodes: 3", "nearest is 'episodes'"),
        ("shots: [0]", "Bad shots"),
        ("queries: some", "Bad queries"),
        ("splits: [{tset: [a]}]", "nearest is 'test'"),
        ("- a", "key: value"),
        ("training: 3", "key: value"),
        ("a: [", "not valid YAML"),
        ("extends: c.yaml", "extends itself"),
    ],
)
def test_a_bad_file_is_refused_in_one_line(tmp_path, text, message):
    (tmp_path / "c.yaml").write_text(text)
    with pytest.raises(BenchError, match=message) as error:
        load_config(tmp_path / "c.yaml")
    assert "\n" not in str(error.value)
