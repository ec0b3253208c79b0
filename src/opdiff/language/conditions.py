"""Reads a condition back into its labels, as findings/wording.py joined them, to translate it.

A label may itself hold "and", "or" or a comma, and drops the words that it shares with the one
before it. So the reading is a search.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from opdiff.language.glossary import entries, matches

_JOINT = re.compile(r"(, and |, or | and | or |, |; )(?![^(\[]*[)\]])")
_NAME = re.compile(r"\w+")
_LONGEST_LABEL = 4
"""In pieces between joints."""
_MOST_PIECES = 120
_EQUALS, _OF, _ITS = "为 ", "的", "其"


@dataclass(frozen=True)
class Term:
    joint: str
    subject: str
    """Empty where the label goes on about the last subject."""
    label: str
    """Empty for the first of two subjects, as in "input or other is negative"."""
    shared: int = 0
    """How many of its first words the text leaves out."""


def condition_in_chinese(text: str) -> str | None:
    terms = read_condition(text)
    if terms is None:
        return None
    joints = entries("joints")
    parts = []
    last = ""
    for term in terms:
        subject = entries("subjects").get(term.subject, term.subject)
        label = whole = _label_in_chinese(term.label) or ""
        if term.shared and label[:2] == last[:2] == _EQUALS:
            label = label[1:]
        elif not subject and label.startswith(_OF):
            label = _ITS + label[1:]
        parts += [joints.get(f"[{term.joint}]", ""), f" {subject} " * bool(subject), label]
        last = whole
    return _spaced("".join(parts))


def read_condition(text: str) -> list[Term] | None:
    pieces = ("", *_JOINT.split(text))
    if len(pieces) > 2 * _MOST_PIECES:
        return None

    @cache
    def rest(at: int, last: Term) -> list[Term] | None:
        if at == len(pieces):
            return [] if last.label else None
        for end in range(min(at + 2 * _LONGEST_LABEL, len(pieces)), at, -2):
            for term in _readings(pieces[at], "".join(pieces[at + 1 : end]), last):
                if (others := rest(end, term)) is not None:
                    return [term, *others]
        return None

    return rest(0, Term("", "", ""))


def _readings(joint: str, text: str, last: Term) -> Iterator[Term]:
    words, exact = last.label.split(), entries("labels")
    most = last.shared or len(words) - 1 if "or" in joint or joint == ", " else 0
    for count in range(most, -1, -1) if words else ():
        label = " ".join([*words[:count], text])
        # "is below eps or 0" does not say "is below 0".
        is_forced = count > 1 and last.label in exact and label not in exact
        if _label_in_chinese(label) and not is_forced:
            yield Term(joint, "", label, count)
    long = next((s for s in entries("subjects") if f"{text} ".startswith(f"{s} ")), None)
    subject = long or text.partition(" ")[0]
    label = text[len(subject) + 1 :]
    may_start = "and" in joint or joint == "; " or (not words and joint in ("", " or "))
    if may_start and (long or _NAME.fullmatch(subject)) and (not label or _label_in_chinese(label)):
        yield Term(joint, subject, label)


@cache
def _label_in_chinese(label: str) -> str | None:
    return next((chinese.format(**slots) for chinese, slots in matches("labels", label)), None)


def _spaced(text: str) -> str:
    """Chinese has spaces only around Latin words and numbers."""
    text = re.sub(r"([!-~])([\u4e00-\u9fff])", r"\1 \2", " ".join(text.split()))
    return re.sub(r"(?<=[^\x00-\x7f]) (?=[^\x00-\x7f])|(?<=[\uff0c\uff1b\u3001]) ", "", text)
