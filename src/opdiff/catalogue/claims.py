"""What the vendors' tables say of each pair."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, cast

from opdiff.catalogue.tables import read_table

ClaimClass = Literal["same", "renamed", "subset", "differs", "composed"]


@dataclass(frozen=True)
class Table:
    target: str
    title: str
    since: str
    """The first release of the target that it speaks of."""


TABLES = {
    "mindspore-2.3.1": Table(
        "mindspore", "MindSpore docs 2.3.1, written against torch 1.8.1", "2.3.1"
    ),
    "mindspore-2025-07": Table("mindspore", "MindSpore docs of 2025-07, against torch 2.1", "2.7"),
    "x2paddle": Table("paddle", "X2Paddle, written against torch 1.8 and Paddle 2.0", "2.0"),
    "paddle-docs-2024-12": Table("paddle", "Paddle docs of 2024-12", "3.0"),
    "paconvert-3.3.1": Table("paddle", "PaConvert 3.3.1, written against Paddle 3.3", "3.3"),
}


@dataclass(frozen=True)
class Claim:
    source: str
    torch_api: str
    target_api: str
    claim: ClaimClass
    renames: Mapping[str, str]
    absent: tuple[str, ...]
    area: str

    @property
    def target(self) -> str:
        return TABLES[self.source].target


def read_claims() -> Iterator[Claim]:
    for source in TABLES:
        for row in read_table("claims", f"{source}.csv"):
            renames = dict(pair.split("=", 1) for pair in row["renames"].split())
            absent = tuple(row["absent"].split())
            yield Claim(
                source,
                row["torch_api"],
                row["target_api"],
                cast(ClaimClass, row["claim"]),
                renames,
                absent,
                row["area"],
            )
