"""The files in zh/: on each line an English text, a tab, and its Chinese."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import resources

_LITERAL = (
    r"-?\d[\d.]*(?:e[-+]?\d+)?|-?inf|nan|[A-Z]\w*|'[^']*'|\([-+\d.,ej ]*\)|\[[-\d., ]*\]"
    r"|(?:b?float|u?int|complex)\d+|bool|\d+x\d+"
)
_SLOTS = {"n": _LITERAL, "m": _LITERAL, "name": r"\S+"}
"""What a slot such as {n} matches. Any other slot matches any text."""


@cache
def entries(name: str) -> dict[str, str]:
    text = (resources.files(__package__) / "zh" / f"{name}.tsv").read_text("utf-8")
    return {line.partition("\t")[0]: line.partition("\t")[2] for line in text.splitlines()}


def matches(name: str, text: str) -> Iterator[tuple[str, Mapping[str, str]]]:
    """The Chinese of each entry that fits, with what stood in its slots. An exact one is first."""
    if text in entries(name):
        yield entries(name)[text], {}
    for pattern, chinese in _patterns(name):
        if found := pattern.fullmatch(text):
            yield chinese, found.groupdict()


@cache
def _patterns(name: str) -> list[tuple[re.Pattern[str], str]]:
    def slot(found: re.Match[str]) -> str:
        return f"(?P<{found[1]}>{_SLOTS.get(found[1], '.+?')})"

    return [
        (re.compile(re.sub(r"\\\{(\w+)\\\}", slot, re.escape(english))), chinese)
        for english, chinese in entries(name).items()
        if "{" in english
    ]
