"""The data files beside the cases."""

import csv
from functools import cache
from importlib import resources


def read_table(*path: str) -> list[dict[str, str]]:
    file = resources.files("opdiff_cases")
    for part in path:
        file = file / part
    return list(csv.DictReader(file.read_text("utf-8").splitlines()))


def read_lookalikes() -> list[tuple[str, str]]:
    """(torch API, target API) for the same-named APIs that no vendor's table lists."""
    return [(row["torch_api"], row["target_api"]) for row in read_table("lookalikes.csv")]


@cache
def usage() -> dict[str, int]:
    """How many of 776 model files use each torch API."""
    return {row["torch_api"]: int(row["files_using"]) for row in read_table("api-usage.csv")}
