"""The largest inputs that are accepted, so that a wrong file is refused before memory runs out."""

from benchmark.errors import BenchError

LIMITS = {
    "megabytes": 500,
    "rows": 1_000_000,
    "columns": 5_000,
    "encoded features": 2_000,
    "cells": 100_000_000,
}


def check_limit(what: str, count: int, hint: str = "") -> None:
    if count > LIMITS[what]:
        raise BenchError(f"{count:,} {what} are over the limit of {LIMITS[what]:,}.{hint}")


def check_shape(rows: int, columns: int) -> None:
    check_limit("rows", rows)
    check_limit("columns", columns)
    check_limit("cells", rows * columns)
