"""Keeps the text of users and frameworks from being read as Markdown."""

import re

from opdiff.report.phrases import printable


def escaped(text: str) -> str:
    """As character references, which are text in Markdown and in HTML alike."""
    text = " ".join(printable(text).split())
    return re.sub(r"[\\`*\[\]<>&|~$#@!]|:(?=\S)|(?<![^\W_])_|_(?![^\W_])", _reference, text)


def fenced(code: str, language: str = "") -> list[str]:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return [f"{fence}{language}", *map(printable, code.rstrip().split("\n")), fence]


def _reference(match: re.Match[str]) -> str:
    return f"&#{ord(match[0])};"
