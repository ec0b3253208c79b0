"""What a row claims. Only words that are understood whole are held to promise agreement."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from opdiff.catalogue.claims import ClaimClass
from opdiff.tools.audit import phrases

PROMISES: tuple[ClaimClass, ...] = ("subset", "renamed", "same")
"""The weakest first."""
_PHRASES = [
    (kind, re.compile(pattern))
    for kind, patterns in phrases.PHRASES.items()
    for pattern in patterns
]
_LONGEST = 1000
_NUMBERING = re.compile(r"^(?:第.{1,2}类|\(?[\d.]+|[一二三四五六七八九十]+、)|\(\d+ ?个?\)$")
_DOTTED_NAME = re.compile(r"\b[a-z]\w*(?:\.\w+)+", re.ASCII)


@dataclass(frozen=True)
class _Reading:
    kinds: frozenset[str] = frozenset()
    """Keys of PHRASES, "differs" and "unknown"."""
    absent: tuple[str, ...] = ()


def claim_of(
    note: str | None, labels: Iterable[str] = (), target: str = ""
) -> tuple[ClaimClass, tuple[str, ...]] | None:
    """The class, and the parameters that it calls absent. A table without notes maps equals."""
    own = _read(note or "")
    if own.kinds == {"comparison"} and target == "mindspore":
        # Paddle links a comparison from every row, MindSpore only where the two differ.
        own = _Reading(frozenset({"differs"}))
    readings = [own, *(_read_label(label, note is not None) for label in labels)]
    kinds = frozenset().union(*(reading.kinds for reading in readings))
    if note is None and kinds <= {"reference"}:
        return "same", ()
    stated = {_class_of(r.kinds) for r in readings if r.kinds - {"comparison", "reference"}}
    is_conflict = not stated.isdisjoint(PROMISES) and not stated.issubset(PROMISES)
    if is_conflict or not (claim := _class_of(kinds)):
        return None
    return claim, tuple(name for reading in readings for name in reading.absent)


def denies_counterpart(note: str | None, labels: Iterable[str]) -> bool | None:
    """Whether the words say that there is none, or that there is one. None if they say neither."""
    kinds = _read(note or "").kinds.union(*(_read_label(label, True).kinds for label in labels))
    if kinds & {"composed", "recipe"}:
        return True
    return False if kinds & {*PROMISES, "differs"} else None


def bears_on_claim(label: str) -> bool:
    return bool(_read_label(label, False).kinds)


def _class_of(kinds: frozenset[str]) -> ClaimClass | None:
    if "unknown" in kinds:
        return None
    if "composed" in kinds:
        return "composed" if kinds.isdisjoint(PROMISES) else None
    # A recipe around a named API is a call that must be written differently.
    if kinds & {"differs", "recipe"} or kinds == {"comparison"}:
        return "differs"
    return next((promise for promise in PROMISES if promise in kinds), None)


@lru_cache(maxsize=1024)
def _read(text: str) -> _Reading:
    if len(text) > _LONGEST:
        return _Reading(frozenset({"unknown"}))
    rest = text.lower().replace("`", "")
    kinds, absent = set(), list[str]()
    for kind, pattern in _PHRASES:
        for match in pattern.finditer(rest):
            kinds.add(kind)
            absent += re.findall(r"\b(?!and\b)\w+", " ".join(match.groups("")), re.ASCII)
        rest = pattern.sub(",", rest)
    if re.sub(phrases.IDLE, "", rest):
        clauses = re.split(r"[,;。]|\. ", rest)
        is_different = any(
            re.search(phrases.DIFFERENCE, clause) and not re.search(phrases.DOUBT, clause)
            for clause in clauses
        )
        kinds.add("differs" if is_different else "unknown")
    return _Reading(frozenset(kinds), tuple(absent))


@lru_cache(maxsize=1024)
def _read_label(label: str, has_notes: bool) -> _Reading:
    """A heading, a sheet's name or a cell of bookkeeping. Most say nothing about agreement."""
    text = _DOTTED_NAME.sub("", _NUMBERING.sub("", label[: _LONGEST + 1].lower())).strip()
    if has_notes and re.search(phrases.TITLE, text):
        text = re.sub(r"differences?|差异", "", text)
    reading = _read(text)
    is_understood = "unknown" not in reading.kinds
    has_class = not reading.kinds.isdisjoint({"composed", "recipe", "comparison"})
    return reading if is_understood or has_class or re.search(phrases.CUE, text) else _Reading()
