"""Text in the reader's language."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

from opdiff.language.conditions import condition_in_chinese
from opdiff.language.glossary import entries, matches
from opdiff.record.model import KnownFinding

Language = Literal["en", "zh"]
_VERBATIM = ("n", "m", "name", "raw")
"""Slots that hold a value, a name or a framework's own words."""


@dataclass(frozen=True)
class Translator:
    language: Language = "en"

    def __call__(self, template: str, /, **values: object) -> str:
        """A phrase of the interface."""
        if self.language == "zh":
            template = entries("interface").get(template, template)
        return template.format(**values) if values else template

    def measured(self, text: str) -> str:
        """A condition, reason or note that a run wrote."""
        return in_chinese(text) if self.language == "zh" else text

    def summary(self, finding: KnownFinding) -> str:
        """A framework's error is quoted, never translated."""
        return finding.summary if finding.kind == "raises" else self.measured(finding.summary)


@cache
def in_chinese(text: str) -> str:
    for chinese, slots in matches("sentences", text):
        parts = {
            name: part if name in _VERBATIM else in_chinese(part) for name, part in slots.items()
        }
        return chinese.format(**parts)
    return entries("interface").get(text) or condition_in_chinese(text) or text
