"""The data files beside the cases."""

import csv
from functools import cache
from importlib import import_module
from pathlib import Path

CASES_FOLDER = Path(str(import_module("opdiff_cases").__file__)).parent


def read_table(*path: str) -> list[dict[str, str]]:
    return list(csv.DictReader(_lines(path)))


def read_columns(*path: str) -> dict[str, list[str]]:
    return {name: cells for name, *cells in zip(*csv.reader(_lines(path)), strict=True)}


def _lines(path: tuple[str, ...]) -> list[str]:
    return CASES_FOLDER.joinpath(*path).read_text("utf-8").splitlines()


def read_lookalikes() -> list[tuple[str, str]]:
    """(torch API, target API) for the same-named APIs that no vendor's table lists."""
    return [(row["torch_api"], row["target_api"]) for row in read_table("lookalikes.csv")]


@cache
def usage() -> dict[str, int]:
    """How many of the recorded models call each torch API."""
    return {row["torch_api"]: int(row["models"]) for row in read_table("api-usage.csv")}
