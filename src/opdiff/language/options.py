"""A condition's options in words. Each language shortens a list of them in its own way."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import combinations, groupby, pairwise, takewhile

from opdiff.inputs import dtype_names
from opdiff.language.catalog import chinese
from opdiff.language.text import Options

BY_POSITION, BY_KEYWORD, WITH_OUT = "the call.positions", "the call.keywords", "the call.out"
"""The choices of how a call is spelt, which every case has."""
_DTYPE_GROUPS = {
    "is floating-point": frozenset(f"is {dtype}" for dtype in dtype_names.FLOATS),
    "is integer": frozenset(f"is {dtype}" for dtype in dtype_names.INTEGERS),
    "is complex": frozenset(f"is {dtype}" for dtype in dtype_names.COMPLEX),
}
_LITERAL = re.compile(
    r"(?<!\S)(?:\d+x\d+|-?\d[\d.]*(?:e[-+]?\d+)?|-?inf|nan|[A-Z]\w*|'[^']*'|\([-+\d.,ej ]*\)"
    r"|\[[-\d., ]*\]|(?:b?float|u?int|complex)\d+|bool)(?!\w)"
)
"""The values in an option's key, such as `is near 10`. The catalogue has slots for them."""
_EQUALS, _OF, _ITS, _OR, _AND, _COMMA, _LIST = "为 ", "的", "其", "或", "且", "\uff0c", "\u3001"

Clauses = list[tuple[tuple[str, ...], list[list[str]]]]
"""Subjects, any of which meets one option of each list."""


def subject(choice_name: str) -> str:
    return choice_name.partition(".")[0]


def clauses_of(requires: Sequence[Options]) -> Clauses:
    first, *mirrors = requires or [{}]
    clauses = []
    for name, labels in first.items():
        others = [n for c in mirrors if name not in c for n in c if n not in first]
        clauses.append((tuple(map(subject, (name, *others))), _grouped(labels)))
    by_subject = groupby(clauses, key=lambda clause: clause[0])
    return [(who, [labels for _, labels in about]) for who, about in by_subject]


def _grouped(labels: list[str]) -> list[str]:
    for name, members in _DTYPE_GROUPS.items():
        if members.issubset(labels):
            labels = list(dict.fromkeys(name if label in members else label for label in labels))
    return labels


def in_english(clauses: Clauses) -> str:
    return _and([f"{' or '.join(who)} {_and([*map(_any_of, about)])}" for who, about in clauses])


def _and(parts: Sequence[str]) -> str:
    has_lists = any(" or " in part or " and " in part for part in parts)
    return (", and " if has_lists else " and ").join(parts)


def _any_of(labels: Sequence[str]) -> str:
    """("is int32", "is int64", "has ties") reads "is int32 or int64, or has ties"."""
    by_verb: dict[str, list[list[str]]] = {}
    for words in filter(None, map(str.split, labels)):
        by_verb.setdefault(words[0], []).append(words)
    phrases = []
    for alike in by_verb.values():
        # Each keeps at least its last word.
        shared = list(
            takewhile(
                lambda w: len(set(w)) == 1 and "(" not in w[0],
                zip(*(a[:-1] for a in alike), strict=False),
            )
        )
        *most, last = (" ".join(words[len(shared) :]) for words in alike)
        endings = f"{', '.join(most)} or {last}" if most else last
        phrases.append(" ".join([*alike[0][: len(shared)], endings]))
    return (", or " if len(labels) > 2 else " or ").join(phrases)


def in_chinese(clauses: Clauses) -> str:
    has_lists = any(len(labels) > 1 for _, about in clauses for labels in about)
    joint = f"{_COMMA}{_AND}" if has_lists else _AND
    sentences = []
    for who, about in clauses:
        subjects = _OR.join(f" {chinese('subject').get(name, name)} " for name in who)
        first, *rest = map(_any_in_chinese, about)
        sentences.append(subjects + joint.join([first, *map(_with_pronoun, rest)]))
    # Chinese has spaces only around Latin words and numbers.
    spaced = re.sub(r"([!-~])([\u4e00-\u9fff])", r"\1 \2", " ".join(joint.join(sentences).split()))
    return re.sub(r"(?<=[^\x00-\x7f]) (?=[^\x00-\x7f])|(?<=[\uff0c\u3001]) ", "", spaced)


def _any_in_chinese(labels: Sequence[str]) -> str:
    options = [option_in_chinese(label) or f" {label} " for label in labels]
    parts = options[:1] + [
        option[1:] if option[:2] == last[:2] == _EQUALS else _with_pronoun(option)
        for last, option in pairwise(options)
    ]
    return _OR.join(filter(None, (_LIST.join(parts[:-1]), *parts[-1:])))


def _with_pronoun(predicate: str) -> str:
    return _ITS + predicate[1:] if predicate.startswith(_OF) else predicate


@cache
def option_in_chinese(label: str) -> str | None:
    literals = list(_LITERAL.finditer(label))[:4]
    for chosen in (some for count in range(3) for some in combinations(literals, count)):
        key, slots = label, dict(zip("nm", chosen, strict=False))
        for slot, found in reversed(slots.items()):
            key = f"{key[: found.start()]}{{{slot}}}{key[found.end() :]}"
        if entry := chinese("option").get(key):
            return entry.format(**{slot: found[0] for slot, found in slots.items()})
    return None
