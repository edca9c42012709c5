"""Opening a model that `bench run --export` saved."""

from collections.abc import Sequence
from pathlib import Path

from benchmark.errors import BenchError
from benchmark.plugins.loader import checked, import_class
from benchmark.plugins.method import Setting
from benchmark.plugins.registry import Registry
from benchmark.plugins.sources import trace
from benchmark.storage import unpack
from benchmark.training.learner import MODEL_FORMAT, MetaLearner


def load_model(path: str | Path, plugins: Sequence[str | Path] = ()) -> MetaLearner:
    """The meta-trained method, ready for `fit_support` on standardised data.

    A model of your own method needs its plugin folder. The file only names the method, and no
    code in it is ever run.
    """
    try:
        content = Path(path).read_bytes()
        header, _ = unpack(content)
    except (OSError, ValueError) as error:
        raise BenchError(f"Cannot read the model {path}: {error}.") from None
    if "progress" not in header or not header["progress"]["finished"]:
        raise BenchError(f"{path} is not a meta-trained model.")
    if header["format"] > MODEL_FORMAT:
        raise BenchError(
            f"{path} has model format {header['format']}; upgrade fewbench to open it."
        )
    known = Registry([Path(folder) for folder in plugins]).plugins.values()
    plugin = next((p for p in known if p.module.rpartition(".")[2] == header["method"]), None)
    if plugin is None:
        raise BenchError(f"{path} needs the plugin {header['method']!r}; name its folder.")
    cls = import_class(plugin, {} if plugin.built_in else trace(plugin).user_modules)
    method: MetaLearner = cls(**checked(cls, plugin.name, header["parameters"]))
    method.setting = Setting(
        shots=tuple(header["shots"]), target_scale=header["target_scale"], **header["task"]
    )
    return method.restore(content)
