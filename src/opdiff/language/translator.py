"""Text in the reader's language."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import msgspec

from opdiff.language import options
from opdiff.language.catalog import chinese
from opdiff.language.text import Circumstance, Condition, Options, Phase, Text

Language = Literal["en", "zh"]
_SLOT = re.compile(r"\{(\w+)\}")
"""Not str.format, since a template may come from a stranger's file."""
_CIRCUMSTANCES: dict[Circumstance, str] = {
    "": "always",
    "mostly": "almost always",
    "some sizes": "for some sizes or values",
    "earlier call": "after an earlier call with other arguments",
    "stored input": "on an input stored by another run",
    "plainest": "on the plainest input",
    "example": "on the example {raw}",
    "line": "at {name}",
    "kink": "at an exact tie or kink",
    "model call": "in calls that {name} makes",
}
_QUALIFIED: dict[Circumstance, str] = {
    "some sizes": "{a}, for some sizes or values",
    "kink": "{a}, at an exact tie or kink",
    "model call": "{a}, in calls that {name} makes",
}
_PHASES: dict[Phase, str] = {
    "backward": "in the backward pass",
    "repeated backward": "some calls after the backward pass",
    "initial": "in the initial weights",
}
_SAID: dict[tuple[Language, bytes], str] = {}
"""Pairs and releases share most of their sentences."""
_MOST_KEPT = 1 << 17
_pack = msgspec.msgpack.Encoder().encode


@dataclass(frozen=True)
class Translator:
    language: Language = "en"

    def __call__(self, said: str | Text | Condition, /, **values: object) -> str:
        """A string is a template, and `values` fill its slots."""
        if isinstance(said, str):
            return self._filled(said, values)
        key = self.language, _pack(said)
        if key not in _SAID:
            if len(_SAID) > _MOST_KEPT:
                _SAID.clear()
            _SAID[key] = (
                self._when(said)
                if isinstance(said, Condition)
                else self._filled(said.template, {**said.values, **said.conditions})
            )
        return _SAID[key]

    def _filled(self, template: str, slots: Mapping[str, object]) -> str:
        if self.language == "zh":
            template = chinese().get(template, template)

        def filled(slot: re.Match[str]) -> str:
            value = slots.get(slot[1], slot[0])
            return self(value) if isinstance(value, Text | Condition) else str(value)

        return _SLOT.sub(filled, template) if slots else template

    def exceptions(self, unless: Options) -> str:
        clauses = (self._options([{name: labels}]) for name, labels in unless.items())
        return ("\uff1b" if self.language == "zh" else "; ").join(clauses)

    def _when(self, condition: Condition) -> str:
        circumstance, detail = condition.circumstance, condition.detail
        if circumstance == "verbatim":
            return self(detail)
        words = self._options(condition.requires)
        if words and circumstance in _QUALIFIED:
            words = self(_QUALIFIED[circumstance], a=words, name=detail)
        if not (words or circumstance) and condition.phase != "forward":
            return self(_PHASES[condition.phase])
        words = words or self(_CIRCUMSTANCES[circumstance], raw=detail, name=detail)
        if condition.phase == "forward":
            return words
        return self(f"{_PHASES[condition.phase]}, {{a}}", a=words)

    def _options(self, requires: list[Options]) -> str:
        return _in_words(self.language, msgspec.json.encode(requires))


@lru_cache(maxsize=1 << 16)
def _in_words(language: Language, requires: bytes) -> str:
    """Pairs and releases share most of their conditions."""
    render = options.in_chinese if language == "zh" else options.in_english
    return render(options.clauses_of(msgspec.json.decode(requires)))


english = Translator()
