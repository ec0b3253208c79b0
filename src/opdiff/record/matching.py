"""Whether two runs speak of the same finding, or of the same input."""

import hashlib
import json
from collections.abc import Sequence

from opdiff.language.text import Options
from opdiff.record.finding import Finding
from opdiff.record.model import PairResult, Replayed

_DATA_FACETS = (".values", ".sign", ".shape", ".layout")


def is_known(found: Finding, baseline: Sequence[Finding]) -> bool:
    """The same finding, or one that has narrowed. A condition that has widened is news."""
    candidates = [known for known in baseline if _can_vouch(known, found)]
    if any(known.id == found.id for known in candidates):
        return True
    tested = (known for known in candidates if known.circumstance != "model call")
    wide = [c for known in tested for c in (*known.conditions, *known.variants)]
    return bool(found.conditions) and all(
        any(_within(narrow, condition, found.slight) for condition in wide)
        for narrow in found.conditions
    )


def input_id(finding: Finding) -> str:
    """Names a stored input. One finding may have another in each version or under each seed."""
    text = json.dumps([finding.kind, finding.phase, finding.witness.call], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def outcome_in(pair: PairResult, finding: Finding) -> Replayed | None:
    """What a finding's input gave in another run. None if that run did not judge it."""
    stored = input_id(finding)
    alike = (own for own in pair.findings if own.witness.call == finding.witness.call)
    if any(own.id == finding.id for own in pair.findings) or stored in map(input_id, alike):
        return finding.kind
    return pair.replayed.get(stored)


def same_kind(one: str, other: str) -> bool:
    """A kernel that reads stray memory returns a wrong number one day and NaN the next."""
    return one == other or {one, other} == {"value", "nonfinite"}


def _can_vouch(known: Finding, found: Finding) -> bool:
    """A slight error does not cover a gross one, nor "for some sizes or values" all of them."""
    return (
        same_kind(known.kind, found.kind)
        and known.phase == found.phase
        and known.slight <= found.slight
        and (known.circumstance == "kink") == (found.circumstance == "kink")
        and known.explored <= found.explored
    )


def _within(narrow: Options, wide: Options, slight: bool) -> bool:
    # Which data tips a slight error over the envelope varies with the instruction set.
    names = [name for name in wide if not (slight and name.endswith(_DATA_FACETS))]
    return all(name in narrow and set(narrow[name]) <= set(wide[name]) for name in names)
