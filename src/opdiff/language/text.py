"""Conditions and sentences as data."""

from typing import Literal

from msgspec import Struct

Phase = Literal["forward", "backward", "repeated backward", "initial"]
Options = dict[str, list[str]]
"""By the name of a choice, some of its options. It holds if each choice takes one of them."""
Circumstance = Literal[
    "",
    "mostly",
    "some sizes",
    "earlier call",
    "stored input",
    "plainest",
    "example",
    "line",
    "kink",
    "model call",
    "verbatim",
]


class Condition(Struct, frozen=True, omit_defaults=True):
    """When something happens."""

    requires: list[Options] = []
    """Any of these. They are mirror images, which differ in the subject of one clause."""
    unless: Options = {}
    phase: Phase = "forward"
    circumstance: Circumstance = ""
    """What the options cannot say."""
    detail: str = ""
    """An example's title, a script's line, a model, or the words of a format that kept no more."""

    @property
    def is_everywhere(self) -> bool:
        plain = self.phase == "forward" and self.circumstance in ("", "mostly")
        return plain and not any(self.requires)


class Text(Struct, frozen=True, array_like=True, omit_defaults=True):
    """An English template, which is its key in the catalogue too, and the values of its slots."""

    template: str
    values: dict[str, "str | Text"] = {}
    """A string stands as it is, in every language."""
    conditions: dict[str, Condition] = {}


def text(template: str, /, **slots: object) -> Text:
    conditions = {name: value for name, value in slots.items() if isinstance(value, Condition)}
    others = ((name, value) for name, value in slots.items() if name not in conditions)
    return Text(template, {n: v if isinstance(v, Text) else str(v) for n, v in others}, conditions)


def verbatim(words: object) -> Text:
    """A name, or a framework's own words."""
    return text("{words}", words=words)
