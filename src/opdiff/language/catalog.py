"""The Chinese, from the gettext catalogue zh.po."""

from collections import defaultdict
from functools import cache
from pathlib import Path


def chinese(context: str = "") -> dict[str, str]:
    return _by_context()[context]


@cache
def _by_context() -> dict[str, dict[str, str]]:
    # Only Chinese needs Babel, which is slow to import.
    from babel.messages.pofile import read_po

    entries: dict[str, dict[str, str]] = defaultdict(dict)
    with Path(__file__).with_name("zh.po").open("rb") as file:
        for message in read_po(file):
            if message.id:
                entries[message.context or ""][str(message.id)] = str(message.string)
    return entries
