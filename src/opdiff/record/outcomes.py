"""What each input gave, and which later outcomes that allows.

An outcome names the aspects that differ, such as `dtype value`, or is `agrees`. An aspect of a
gradient may name its argument: `value:weight`.
"""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from functools import cache
from typing import Any

import msgspec

from opdiff.language.text import Phase, Text, text

AGREES, MARGINAL, INCONCLUSIVE = "agrees", "marginal", "inconclusive"
KINK = "kink"
"""Another valid gradient. It is a finding, but no regression."""
UNJUDGED = "unjudged"
"""torch gave nothing to hold the target to."""
ANY = "any"
DAMAGE = frozenset({"crash", "mutation value"})
"""A stray write ends in either, by luck."""
Allowed = dict[str, set[str]]
"""By an input's key."""

_HARMLESS = frozenset({AGREES, MARGINAL, INCONCLUSIVE, UNJUDGED, KINK})
_WRONG_NUMBERS = ("value", "nonfinite", "accuracy")
_ALSO_ALLOWS = {
    # A wrong kernel gives a wrong number on one processor and NaN on the next.
    "value": _WRONG_NUMBERS,
    "nonfinite": _WRONG_NUMBERS,
    MARGINAL: ("accuracy",),
    "raises": ("refused",),
    # These happen on input that torch rejects. What a kernel that lets it in does is undefined.
    "accepts": ("crash", "hang"),
    "crash": ("accepts",),
    "hang": ("accepts",),
}
_WORDS = {
    AGREES: "agreement",
    MARGINAL: "a marginal error",
    KINK: "another valid gradient",
    INCONCLUSIVE: "no verdict",
    UNJUDGED: "no verdict",
    "accuracy": "a slight error",
    "refused": "no kernel",
    "value": "wrong values",
    "nonfinite": "a difference in NaN or infinity",
    "raises": "an error",
    "accepts": "a result where torch raises",
    "crash": "a crash",
    "hang": "a hang",
    "shape": "another shape",
    "dtype": "another dtype",
    "structure": "another structure",
    "form": "another structure",
    "mutation": "another effect on its inputs",
    "state": "another state",
    "distribution": "another distribution",
}


def input_key(phase: Phase, call: Mapping[str, Any]) -> str:
    """Of the encoded call, so that an input whose case has changed is another input."""
    digest = hashlib.blake2s(msgspec.json.encode([phase, call], order="sorted")).digest()
    return base64.urlsafe_b64encode(digest)[:6].decode()


def unpacked(stored: Mapping[str, str]) -> Allowed:
    allowed: Allowed = defaultdict(set)
    for outcome, keys in stored.items():
        for key in keys.split():
            allowed[key].add(outcome)
    return dict(allowed)


def packed(allowed: Mapping[str, Set[str]]) -> dict[str, str]:
    keys = defaultdict(list)
    for key, outcomes in sorted(allowed.items()):
        for outcome in [ANY] if ANY in outcomes else outcomes:
            keys[outcome].append(key)
    return {outcome: " ".join(keys[outcome]) for outcome in sorted(keys)}


def is_worse(now: str, before: Set[str]) -> bool:
    """Whether it differs in a way that none of the earlier outcomes did."""
    if ANY in before or UNJUDGED in before or now == ANY:
        return False
    return not any(_is_within(now, outcome) for outcome in before)


def is_better(now: str, before: Set[str]) -> bool:
    """Whether a way in which all the earlier outcomes differed has gone."""
    if ANY in before or now in (UNJUDGED, INCONCLUSIVE) or is_worse(now, before):
        return False
    return not any(_is_within(outcome, now) for outcome in before)


def differs(outcome: str) -> bool:
    return not _is_within(outcome, AGREES)


def aspects_in(outcome: str) -> set[str]:
    """Those in which it differs, for whichever argument."""
    parts = (part for part in outcome.split() if differs(part) or part.startswith(KINK))
    return {part.partition(":")[0] for part in parts}


def is_damage(outcome: str) -> bool:
    is_gross = not _is_within(outcome, "accuracy")
    return is_gross and any(_is_within(outcome, damage) for damage in DAMAGE)


def described(outcomes: Iterable[str]) -> Text:
    """Of several, the mildest."""
    mildest = min(outcomes, key=lambda outcome: (differs(outcome), outcome))
    aspects = dict.fromkeys(part.partition(":")[0] for part in mildest.split())
    first, *others = (Text(_WORDS.get(aspect, aspect)) for aspect in aspects)
    for other in others:
        first = text("{a} and {b}", a=first, b=other)
    return first


@cache
def _is_within(outcome: str, other: str) -> bool:
    allowed = set(_HARMLESS)
    for aspect, colon, argument in (part.partition(":") for part in other.split()):
        allowed |= {name + colon + argument for name in (aspect, *_ALSO_ALLOWS.get(aspect, ()))}
    return all(part in allowed or part.partition(":")[0] in allowed for part in outcome.split())
