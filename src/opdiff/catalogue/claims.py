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


_MINDSPORE_FILE = "docs/mindspore/source_en/note/api_mapping/pytorch_api_mapping.md"
_PADDLE_FILE = "docs/guides/model_convert/convert_from_pytorch/pytorch_api_mapping_cn.md"
PROXY = "paddle-proxy-3.3.1"
TABLES = {
    "mindspore-2.3.1": Table(
        "mindspore",
        "MindSpore docs 2.3.1, written against torch 1.8.1",
        "2.3.1",
        f"https://github.com/mindspore-ai/docs/blob/r2.3.1/{_MINDSPORE_FILE}",
    ),
    "mindspore-2025-07": Table(
        "mindspore",
        "MindSpore docs of 2025-07, against torch 2.1",
        "2.7",
        f"https://github.com/mindspore-ai/docs/blob/9e844dc/{_MINDSPORE_FILE}",
    ),
    "x2paddle": Table(
        "paddle",
        "X2Paddle, written against torch 1.8 and Paddle 2.0",
        "2.0",
        "https://github.com/PaddlePaddle/X2Paddle/tree/4236c2a/docs/pytorch_project_convertor/API_docs",
    ),
    "paddle-docs-2024-12": Table(
        "paddle",
        "Paddle docs of 2024-12",
        "3.0",
        f"https://github.com/PaddlePaddle/docs/blob/46ceb37/{_PADDLE_FILE}",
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
        f"https://github.com/PaddlePaddle/docs/blob/d5803fd/{_PADDLE_FILE}",
    ),
    "paconvert-2026-07": Table(
        "paddle",
        "PaConvert of 2026-07, written against Paddle's development branch",
        "3.4",
        "https://github.com/PaddlePaddle/PaConvert/blob/73e14f0a/paconvert/api_mapping.json",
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
