"""The `name[key=value,...]` notation for a method and its parameters."""

import ast
from dataclasses import dataclass, field
from typing import Any

from benchmark.errors import BenchError

WORDS = {"true": True, "false": False, "none": None, "null": None}


@dataclass(frozen=True)
class Spec:
    name: str
    parameters: dict[str, Any] = field(default_factory=dict)

    @property
    def label(self) -> str:
        """One spelling for each spec, as tables and `scores.parquet` show it."""
        listed = ",".join(f"{key}={value}" for key, value in sorted(self.parameters.items()))
        return f"{self.name}[{listed}]" if listed else self.name


def split_list(text: str) -> list[str]:
    """Split at the commas outside brackets and quotes."""
    items, depth, quote = [""], 0, ""
    for character in text:
        if quote:
            quote = "" if character == quote else quote
        elif character in "'\"":
            quote = character
        else:
            depth += (character in "[({") - (character in "])}")
        if character == "," and not depth and not quote:
            items.append("")
        else:
            items[-1] += character
    if depth or quote:
        raise BenchError(f"Unbalanced brackets or quotes in {text!r}.")
    return [item.strip() for item in items if item.strip()]


def parse_value(text: str) -> Any:
    """A Python literal, true, false or none; anything else is a string."""
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return WORDS.get(text.lower(), text)


def canonical(name: str) -> str:
    """Names ignore letter case; import paths do not."""
    return name.strip() if "." in name else name.strip().lower()


def parse_spec(text: str) -> Spec:
    name, bracket, inside = text.strip().partition("[")
    if bracket and not inside.endswith("]"):
        raise BenchError(f"Write {text!r} as name[key=value,key=value].")
    parameters = {}
    for item in split_list(inside[:-1]):
        key, equals, value = (part.strip() for part in item.partition("="))
        if not equals or not value:
            raise BenchError(f"Write the parameter {item!r} of {name} as key=value.")
        if key in parameters:
            raise BenchError(f"The parameter {key!r} of {name} is given twice.")
        parameters[key] = parse_value(value)
    return Spec(canonical(name), parameters)
