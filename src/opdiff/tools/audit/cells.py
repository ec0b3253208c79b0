"""What every form of table is read into: sheets, whose lines have cells without markup."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token

MOST_BYTES = 5 << 20
LOWEST_HEADING = 7
"""The level of a title that is only set apart, below Markdown's six."""
_MARKUP = re.compile(r"[\[<&*`]")
_MOST_MARKUP = 100
_STYLE = re.compile(r"(?i)</?(?:a|b|br|code|div|em|font|h\d|i|p|span|strong|u)\b|<!--")
_INLINE = MarkdownIt("commonmark", {"maxNesting": 4})


@dataclass(frozen=True, slots=True)
class TableLine:
    number: int
    cells: list[str]
    """A line that has no separator is one cell."""
    heading: int = 0
    """Its level, if it is one."""
    is_inert: bool = False
    """It stands in a code block or a comment."""


@dataclass(frozen=True)
class Sheet:
    form: Literal["markdown", "separated", "workbook"]
    lines: Iterable[TableLine]
    name: str = ""


@lru_cache(maxsize=1024)
def plain(cell: str) -> str:
    """What a reader sees of it. Cells pasted from Markdown keep their markup in other forms too."""
    marks = len(_MARKUP.findall(cell))
    # Thousands of open brackets are no name and no note, and cost the parser quadratic time.
    if (marks or "\\" in cell) and marks <= _MOST_MARKUP:
        cell = "".join(map(_seen, _INLINE.parseInline(cell)[0].children or ()))
    # Paddle's table escapes underscores inside code spans too.
    cell = unicodedata.normalize("NFKC", cell).replace("\\_", "_")
    cell = re.sub("[\u200b-\u200f\ufeff]", "", cell)
    return " ".join(cell.split())


def _seen(token: Token) -> str:
    if token.type.endswith("break") or (
        token.type == "html_inline" and _STYLE.match(token.content)
    ):
        return " "
    # The underscores of torch.Tensor.__and__ are no emphasis.
    return token.markup if token.markup.startswith("_") else token.content
