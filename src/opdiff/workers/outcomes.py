"""What can come of running a program."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from opdiff.inputs.dtypes import Data, epsilon, is_inexact
from opdiff.language.text import Text
from opdiff.language.translator import english


@dataclass(frozen=True, eq=False)
class Output:
    """A returned value: numbers (`data`), a container (`items`) or something else (`text`)."""

    form: str
    dtype: str = ""
    data: Data | None = None
    draws: Data | None = None
    items: Mapping[int | str, "Output"] | None = None
    text: str = ""

    @staticmethod
    def of(exported: dict[str, Any]) -> "Output":
        if "items" in exported:
            items = {key: Output.of(item) for key, item in exported["items"]}
            return Output(exported["form"], items=items)
        return Output(**exported)

    @property
    def coarsest(self) -> str:
        """The least precise float dtype in it, or "" if it has none."""
        found = [item.coarsest for item in self.items.values()] if self.items else [self.dtype]
        return max(filter(is_inexact, found), key=epsilon, default="")

    @property
    def nbytes(self) -> int:
        parts = (self.data, self.draws, *(self.items or {}).values())
        return sum(part.nbytes for part in parts if part is not None)

    def at(self, path: Sequence[int | str]) -> "Output | None":
        if not path:
            return self
        item = (self.items or {}).get(path[0])
        return item.at(path[1:]) if item else None


@dataclass(frozen=True)
class Returned:
    output: Output
    changed: frozenset[str] = field(default_factory=frozenset)
    """The inputs that the call wrote to."""
    place: str = ""
    """On an accelerator: the device that holds the result, or "unverified"."""


@dataclass(frozen=True)
class Raised:
    error: str
    message: str
    in_setup: bool = False

    def __str__(self) -> str:
        return f"{self.error}: {_gist(self.message)}"


@lru_cache(maxsize=1024)
def _gist(message: str) -> str:
    text = re.split(r"- C\+\+ Call Stack|\[Hint:|\(at /|\n\s*\[/", message)[0]
    text = re.sub(r"program_\d+_\d+", "program", text.partition("- The Traceback of Net")[0])
    # Results are shared, so the folders of this machine stay out of them.
    text = re.sub(r"(?<![\w.])(?:/[\w.+-]+){2,}/", "", re.sub(r"-{5,}", "", text))
    text = " ".join(text.split())[:400]
    text = "".join(c if c.isprintable() else " " for c in text).lstrip("- ")
    return text[:237] + "..." if len(text) > 240 else text


@dataclass(frozen=True)
class Died:
    text: Text
    hung: bool = False

    def __str__(self) -> str:
        return english(self.text)


Outcome = Returned | Raised | Died
