"""Keeps the text of users and frameworks from being read as Markdown."""

import re
from collections.abc import Sequence

from opdiff.report.phrases import printable

LONGEST_CELL = 200
_MOST_ROWS = 80


def escaped(text: str) -> str:
    """As character references, which are text in Markdown and in HTML alike."""
    text = " ".join(printable(text).split())
    return re.sub(r"[\\`*\[\]<>&|~$#@!]|:(?=\S)|(?<![^\W_])_|_(?![^\W_])", _reference, text)


def fenced(code: str, language: str = "") -> list[str]:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return [f"{fence}{language}", *map(printable, code.rstrip().split("\n")), fence]


def table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    cells = ([escaped(cell[:LONGEST_CELL]) for cell in row] for row in rows[:_MOST_ROWS])
    lines = [f"| {' | '.join(row)} |" for row in (heads, *cells)]
    lines.insert(1, "|---" * len(heads) + "|")
    more = len(rows) - _MOST_ROWS
    return lines + ["", f"And {more} more, which the report lists."] * (more > 0)


def _reference(match: re.Match[str]) -> str:
    return f"&#{ord(match[0])};"
