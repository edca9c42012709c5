"""The file of pretrained weights: a few networks for each thing that can be known of the scales."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from importlib.resources import files
from pathlib import Path
from typing import Any

import torch

from benchmark.errors import BenchError
from benchmark.models.intervals import WithIntervals
from benchmark.models.log_odds import WithLogOdds
from benchmark.models.unrolled import UnrolledNetwork
from benchmark.storage import pack, unpack

FORMAT = 1
SHIPPED = Path(str(files("benchmark.methods")), "pretrained.safetensors")
#: "table" and "support" are the benchmark's target scales; the estimators use the other two.
NETWORKS: Mapping[str, Callable[..., UnrolledNetwork]] = {
    "table": partial(UnrolledNetwork, centred=True),
    "support": partial(UnrolledNetwork, centred=False),
    "raw": WithIntervals,
    "classes": WithLogOdds,
}


@dataclass(frozen=True)
class Weights:
    networks: Mapping[str, Sequence[UnrolledNetwork]]  # by regime
    trained_on: Mapping[str, Sequence[str]]  # each table's fingerprints, by its name
    recipe: Mapping[str, Any]  # the arguments of `bench pretrain`, and the networks' sizes

    def to_bytes(self) -> bytes:
        arrays = {
            f"{regime}/{member}/{name}": tensor.cpu().numpy()
            for regime, networks in self.networks.items()
            for member, network in enumerate(networks)
            for name, tensor in network.state_dict().items()
        }
        members = {regime: len(networks) for regime, networks in self.networks.items()}
        facts = {"members": members, "recipe": self.recipe, "trained_on": self.trained_on}
        return pack({"format": FORMAT, **facts}, arrays)


def load_weights(path: Path = SHIPPED) -> Weights | None:
    """None if the file is a fewbench file of another kind."""
    try:
        status = path.stat()
        return read_weights(path.resolve(), status.st_mtime_ns, status.st_size)
    except BenchError:
        raise
    except (OSError, ValueError) as error:
        raise BenchError(f"Cannot read the model {path}: {error}.") from None


@lru_cache(maxsize=4)
def read_weights(path: Path, modified: int, size: int) -> Weights | None:
    header, arrays = unpack(path.read_bytes())
    if "members" not in header:
        return None
    if header["format"] > FORMAT:
        raise BenchError(
            f"{path} has model format {header['format']}; upgrade fewbench to open it."
        )
    sizes = {name: header["recipe"][name] for name in ("width", "rounds")}

    def restore(regime: str, member: int) -> UnrolledNetwork:
        with torch.random.fork_rng(devices=[]):  # loading must not move the caller's generator
            network = NETWORKS[regime](**sizes)
        names = network.state_dict()
        network.load_state_dict({n: torch.tensor(arrays[f"{regime}/{member}/{n}"]) for n in names})
        return network.float().eval().requires_grad_(False)

    networks = {
        regime: [restore(regime, member) for member in range(count)]
        for regime, count in header["members"].items()
    }
    return Weights(networks, header["trained_on"], header["recipe"])
