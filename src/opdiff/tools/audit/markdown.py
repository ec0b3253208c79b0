"""Markdown as lines of cells."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit

from opdiff.tools.audit.cells import LOWEST_HEADING, TableLine, plain

# The whole table rule would pad or cut a malformed row, and pass over a table that lacks its rule
# line. So only its splitter is used, on every line.
_BLOCKS = MarkdownIt("zero", {"html": True}).disable(["inline", "text_join"])
_BLOCKS.enable(["code", "fence", "heading", "html_block", "lheading"])
_MEANT_AS_HEADING = re.compile(r"(#+)[^|]*|<h([1-6])\b.*|\*\*[^*|]+\*\*\W?")


def markdown_lines(text: str) -> Iterator[TableLine]:
    headings, inert = _blocks(text)
    for at, written in enumerate(text.split("\n")):
        line = written.strip().lstrip("> ")
        if at in inert:
            yield TableLine(
                at + 1, _cells(line.removeprefix("<!--").removesuffix("-->")), is_inert=True
            )
        elif level := headings.get(at) or _meant_level(written.rstrip()):
            yield TableLine(at + 1, [plain(line.strip("# "))], heading=level)
        else:
            yield TableLine(at + 1, _cells(line))


def _blocks(text: str) -> tuple[dict[int, int], set[int]]:
    """The level of each heading by its line, and the lines of code blocks and comments."""
    headings: dict[int, int] = {}
    inert: set[int] = set()
    tokens = _BLOCKS.parse(text)
    for at, token in enumerate(tokens):
        start, end = token.map or (0, 0)
        if token.type == "fence" or (token.type == "html_block" and token.content[:4] == "<!--"):
            inert.update(range(start, end))
        elif token.type == "heading_open":
            # Neither the header "# | torch | Paddle" nor a table above "---" is a heading.
            most_pipes = 1 if "#" in token.markup else 0
            if tokens[at + 1].content.count("|") <= most_pipes and end - start <= 2:
                headings[start] = int(token.tag[1])
    return headings, inert


def _meant_level(line: str) -> int:
    """Were such a line missed, its rows would inherit the promise of the heading before it."""
    if not (meant := _MEANT_AS_HEADING.fullmatch(line)):
        return 0
    return min(len(meant[1] or "") or int(meant[2] or LOWEST_HEADING), LOWEST_HEADING)


def _cells(line: str) -> list[str]:
    cells = escapedSplit(line.strip().removeprefix("|"))
    if len(cells) > 1 and not cells[-1]:
        cells.pop()
    return [plain(cell.strip()) for cell in cells]
