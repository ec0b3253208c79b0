"""Decides whether a finding is one that a baseline already holds."""

import hashlib
import json
from collections.abc import Mapping, Sequence

from opdiff.record.model import KnownFinding

Condition = Mapping[str, Sequence[str]]

_DATA_FACETS = (".values", ".sign", ".shape", ".layout")


def is_known(found: KnownFinding, baseline: Sequence[KnownFinding]) -> bool:
    """The same finding, or one that has narrowed. A condition that has widened is news."""
    candidates = [known for known in baseline if _can_vouch(known, found)]
    if any(known.id == found.id for known in candidates):
        return True
    wide = [c for known in candidates for c in (*known.conditions, *known.variants)]
    return bool(found.conditions) and all(
        any(_within(narrow, condition, found.slight) for condition in wide)
        for narrow in found.conditions
    )


def input_id(finding: KnownFinding) -> str:
    """Names a stored input. One finding may have another in each version or under each seed."""
    text = json.dumps([finding.kind, finding.phase, finding.witness.call], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def same_kind(one: str, other: str) -> bool:
    """A kernel that reads stray memory returns a wrong number one day and NaN the next."""
    return one == other or {one, other} == {"value", "nonfinite"}


def _can_vouch(known: KnownFinding, found: KnownFinding) -> bool:
    """A slight error does not cover a gross one, nor "for some sizes or values" all of them."""
    return (
        same_kind(known.kind, found.kind)
        and known.phase == found.phase
        and known.slight <= found.slight
        and known.explored <= found.explored
    )


def _within(narrow: Condition, wide: Condition, slight: bool) -> bool:
    # Which data tips a slight error over the envelope varies with the instruction set.
    names = [name for name in wide if not (slight and name.endswith(_DATA_FACETS))]
    return all(name in narrow and set(narrow[name]) <= set(wide[name]) for name in names)
