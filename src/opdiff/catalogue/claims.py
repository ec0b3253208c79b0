"""What the vendors' tables say of each pair."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Literal, cast

from opdiff.catalogue.tables import read_columns, read_table

ClaimClass = Literal["same", "renamed", "subset", "differs", "composed"]


@dataclass(frozen=True)
class Table:
    target: str
    title: str
    since: str
    """The first release of the target that it speaks of."""
    url: str
    is_for_development: bool = False
    """It follows the vendor's development branch, so it may list a name that no release has."""


PROXY = "paddle-proxy-3.3.1"
TABLES = {
    "mindspore-2.3.1": Table(
        "mindspore",
        "MindSpore docs 2.3.1, written against torch 1.8.1",
        "2.3.1",
        "https://github.com/mindspore-ai/docs/tree/r2.3.1",
    ),
    "mindspore-2025-07": Table(
        "mindspore",
        "MindSpore docs of 2025-07, against torch 2.1",
        "2.7",
        "https://github.com/mindspore-ai/docs/tree/9e844dc",
    ),
    "x2paddle": Table(
        "paddle",
        "X2Paddle, written against torch 1.8 and Paddle 2.0",
        "2.0",
        "https://github.com/PaddlePaddle/X2Paddle/tree/4236c2a",
    ),
    "paddle-docs-2024-12": Table(
        "paddle",
        "Paddle docs of 2024-12",
        "3.0",
        "https://github.com/PaddlePaddle/docs/tree/46ceb37",
    ),
    "paconvert-3.3.1": Table(
        "paddle",
        "PaConvert 3.3.1, written against Paddle 3.3",
        "3.3",
        "https://pypi.org/project/paconvert/3.3.1/",
        is_for_development=True,
    ),
    "paddle-docs-2025": Table(
        "paddle",
        "Paddle docs of 2025, written against torch 2.8",
        "3.3",
        "https://github.com/PaddlePaddle/docs/tree/d5803fd",
    ),
    "paconvert-2026-07": Table(
        "paddle",
        "PaConvert of 2026-07, written against Paddle's development branch",
        "3.4",
        "https://github.com/PaddlePaddle/PaConvert/tree/73e14f0a",
        is_for_development=True,
    ),
    PROXY: Table(
        "paddle",
        "The torch proxy of Paddle 3.3.1, paddle.enable_compat()",
        "3.3",
        "https://github.com/PaddlePaddle/Paddle/tree/v3.3.1/python/paddle/compat",
    ),
}


@dataclass(frozen=True)
class Claim:
    source: str
    """A key of TABLES, or the path of a user's table."""
    torch_api: str
    target: str
    target_api: str
    claim: ClaimClass
    renames: Mapping[str, str]
    absent: tuple[str, ...]
    area: str

    @property
    def promises_drop_in(self) -> bool:
        """torch's own keywords and order work, in a release."""
        table = TABLES.get(self.source)
        return self.claim == "same" and not (table and table.is_for_development)


@cache
def claimed_pairs(target: str) -> set[tuple[str, str]]:
    """(torch API, target API). Quicker than reading the claims."""
    tables = (read_columns("claims", f"{source}.csv") for source in _sources(target))
    return {key for t in tables for key in zip(t["torch_api"], t["target_api"], strict=True)}


def _sources(target: str) -> list[str]:
    return [name for name, table in TABLES.items() if target in ("", table.target)]


def read_claims(target: str = "") -> Iterator[Claim]:
    for source in _sources(target):
        for row in read_table("claims", f"{source}.csv"):
            renames = dict(pair.split("=", 1) for pair in row["renames"].split())
            absent = tuple(row["absent"].split())
            yield Claim(
                source,
                row["torch_api"],
                TABLES[source].target,
                row["target_api"],
                cast(ClaimClass, row["claim"]),
                renames,
                absent,
                row["area"],
            )
