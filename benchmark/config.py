"""A run's config: all that decides which scores it gives and how they are compared."""

from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt, ValidationError

from benchmark.data.suites import list_suites
from benchmark.errors import BenchError, unknown
from benchmark.plugins.spec import canonical, parse_value, split_list

Layer = dict[str, Any]
FOLDER = Path(str(files("benchmark.configs")))
MAX_SPLITS, MAX_EPISODES = 10_000, 100_000


class GivenSplit(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    train: list[str] = []
    validation: list[str] = []
    test: list[str] = Field(min_length=1)


class Config(BaseModel):
    """docs/running.md describes each key, and configs/default.yaml has the default values."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    description: str = ""
    suite: str
    train_suite: str | None = None
    methods: list[str] = Field(min_length=1)
    ways: Annotated[int, Field(ge=2)] | None = None
    shots: list[PositiveInt] = Field(min_length=1)
    splits: (
        Annotated[int, Field(gt=0, le=MAX_SPLITS)]
        | Annotated[list[GivenSplit], Field(min_length=1)]
    )
    together: list[list[str]] = []
    episodes: int = Field(gt=0, le=MAX_EPISODES)
    queries: PositiveInt | Literal["all"]
    target_scale: Literal["table", "support"]
    seed: NonNegativeInt
    train_seed: NonNegativeInt | None = None
    model_per_shots: bool
    pair_by: Literal["table", "split"]
    correction: Literal["holm", "none"]
    show: list[Literal["error", "log_loss", "wins", "times", "penalties", "steps", "shifts"]] = (
        Field(min_length=1)
    )
    training: dict[str, Any] = {}
    parameters: dict[str, dict[str, Any]] = {}
    variants: dict[str, str] = {}
    tuned_on: list[str] = []  # marks of the tables that `bench tune` searched on


def read_yaml(path: Path) -> Any:
    try:
        return yaml.safe_load(path.read_bytes())
    except OSError as error:
        raise BenchError(f"Cannot read {path}: {error.strerror}.") from None
    except yaml.YAMLError as error:
        raise BenchError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None


def list_configs() -> dict[str, str]:
    return {file.stem: read_yaml(file)["description"] for file in sorted(FOLDER.glob("*.yaml"))}


def find_config(name: str, beside: Path) -> Path:
    built_in = {file.stem: file for file in FOLDER.glob("*.yaml")}
    if name.lower() in built_in:
        return built_in[name.lower()]
    if (path := beside / Path(name).expanduser()).is_file() or path.suffix:
        return path.resolve()
    raise unknown("config", name, built_in)


def read_layers(path: Path, visited: tuple[Path, ...] = ()) -> dict[Path, Layer]:
    """The files that a config `extends`, from `default` up, and then its own."""
    if path in visited:
        raise BenchError(f"The config {path} extends itself.")
    layer = read_yaml(path) or {}
    if not isinstance(layer, dict):
        raise BenchError(f"{path} must hold lines of `key: value`.")
    for key in ("suite", "train_suite", "splits"):  # a path may be given from the file's folder
        name = layer.get(key)
        if isinstance(name, str) and name not in list_suites() and (path.parent / name).exists():
            layer[key] = str(path.parent / name)
    if path == FOLDER / "default.yaml":
        return {path: layer}
    parent = find_config(str(layer.pop("extends", "default")), path.parent)
    return read_layers(parent, (*visited, path)) | {path: layer}


def merge(layers: list[Layer], flags: Layer) -> Layer:
    """Each file's keys, then its section under `suites` for the suite, and last the flags."""
    suite = next(layer["suite"] for layer in [flags, *reversed(layers)] if "suite" in layer)
    merged: Layer = {}
    for layer in layers:
        sections = mapping_in(layer.pop("suites", None), "suites")
        for name in sections.keys() - {"other", *list_suites()}:
            raise unknown("suite under the config's suites:", name, ["other", *list_suites()])
        section = sections.get(str(suite).lower(), sections.get("other"))
        merged = overlay(overlay(merged, layer), mapping_in(section, "suites"))
    return overlay(merged, flags)


def mapping_in(value: Any, where: str) -> Layer:
    if not isinstance(value, dict | None):
        raise BenchError(f"The config's {where} must hold lines of `key: value`.")
    return {str(key): item for key, item in (value or {}).items()}


def options_in(value: Any, where: str) -> Layer:
    """A method's parameters. YAML reads 1e-3 as text."""
    options = mapping_in(value, where)
    return {k: parse_value(v) if isinstance(v, str) else v for k, v in options.items()}


def overlay(below: Layer, above: Layer) -> Layer:
    """Mappings merge by key. A layer's `training` also beats the `parameters` below it."""
    above = {str(key).replace("-", "_"): value for key, value in above.items()}
    training = options_in(above.get("training"), "training")
    parameters = {
        method: {key: value for key, value in options.items() if key not in training}
        for method, options in below.get("parameters", {}).items()
    }
    for method, options in mapping_in(above.get("parameters"), "parameters").items():
        name = canonical(method)
        parameters[name] = parameters.get(name, {}) | options_in(options, f"parameters.{method}")
    return below | above | {
        "training": below.get("training", {}) | training,
        "parameters": parameters,
        "variants": below.get("variants", {}) | mapping_in(above.get("variants"), "variants"),
    }  # fmt: skip


def load_config(name: str | Path = "default", **flags: Any) -> Config:
    """A config by name or file, under the flags that are not None."""
    path = find_config(str(name), Path())
    given = {key: value for key, value in flags.items() if value is not None}
    merged = merge(list(read_layers(path).values()), given)
    merged["name"] = path.stem if path.parent == FOLDER else path.name
    for key in ("methods", "shots", "show"):
        if isinstance(merged[key], str | int):
            merged[key] = split_list(str(merged[key]))
    for key in ("suite", "train_suite"):
        if isinstance(merged.get(key), Path):
            merged[key] = str(merged[key])
    if isinstance(splits := merged["splits"], str | Path) and Path(splits).suffix[1:].isalpha():
        merged["splits"] = read_yaml(Path(splits))
    try:
        config = Config.model_validate(merged)
    except ValidationError as error:
        raise explain(error, merged) from None
    return config.model_copy(update={"shots": sorted(set(config.shots))})


def explain(error: ValidationError, merged: Layer) -> BenchError:
    problems = error.errors()
    for problem in problems:
        if problem["type"] == "extra_forbidden":
            model = Config if len(problem["loc"]) == 1 else GivenSplit
            return unknown(
                "config key", str(problem["loc"][-1]), [*model.model_fields, "extends", "suites"]
            )
    key = problems[0]["loc"][0]
    own = [problem for problem in problems if problem["loc"][0] == key]
    # A union reports each of its members; those of the value's own type say the most.
    apt = [problem for problem in own if not problem["type"].endswith("_type")] or own
    reasons = " or ".join(
        dict.fromkeys(problem["msg"].removeprefix("Input should ") for problem in apt)
    )
    verb = "It should " if apt[0]["msg"].startswith("Input should") else ""
    return BenchError(f"Bad {key}: {merged.get(str(key))!r}. {verb}{reasons}.")
