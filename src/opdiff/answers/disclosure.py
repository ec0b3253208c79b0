"""Whether a vendor's page tells of a finding. docs/cases.md lists the tokens of the pages."""

from collections.abc import Sequence, Set
from functools import cache

from opdiff.catalogue.claims import Claim
from opdiff.catalogue.tables import read_table
from opdiff.language.options import WITH_OUT, subject
from opdiff.record.finding import Finding
from opdiff.record.model import PairKey

_OF_KINDS = {
    "result": ("structure", "shape"),
    "dtype": ("dtype",),
    "nonfinite": ("nonfinite",),
    "mutation": ("mutation",),
    "gradient": ("gradient",),
}
_LEFT_OUT, _INITIAL_MODE = "is left out", "is left in its initial mode"


@cache
def _disclosed(target: str) -> dict[PairKey, frozenset[str]]:
    rows = read_table("claims", f"disclosed-{target}.csv")
    return {(r["torch_api"], r["target_api"]): frozenset(r["discloses"].split()) for r in rows}


def is_disclosed(finding: Finding, claims: Sequence[Claim]) -> bool:
    """By the page of any of the pair's tables."""
    if not claims:
        return False
    tokens = _disclosed(claims[0].target).get((claims[0].torch_api, claims[0].target_api), ())
    absent = {name for claim in claims for name in claim.absent}
    departures = finding.witness.choices
    if finding.is_of_spelling:
        # The page of any other pair prints the target's own order and names.
        return not any(claim.promises_drop_in for claim in claims)
    if WITH_OUT in departures:
        return "out" in absent
    return not absent.isdisjoint(map(subject, departures)) or _tells(frozenset(tokens), finding)


def _tells(tokens: Set[str], finding: Finding) -> bool:
    if finding.phase == "initial":
        return "initial" in tokens
    if any(finding.kind in _OF_KINDS.get(token, ()) for token in tokens):
        return finding.kind in ("dtype", "nonfinite", "mutation", "gradient") or _is_plain(finding)
    if finding.phase != "forward" or finding.is_fatal:
        return False
    clauses, departures = next(iter(finding.conditions), {}), finding.witness.choices
    if "mode" in tokens and _INITIAL_MODE in clauses.get("the layer", ()):
        return True
    for name, _, aspect in (token.partition(":") for token in tokens):
        is_cured_by_giving = name in finding.exceptions and name not in departures
        by_default = clauses.get(name, [""])[0] == _LEFT_OUT or is_cured_by_giving
        by_default |= departures.get(name) == _LEFT_OUT
        by_type = finding.kind == "raises" and name in map(subject, (*clauses, *departures))
        by_meaning = name in clauses and name in departures
        if {"default": by_default, "type": by_type}.get(
            aspect, by_default or by_type or by_meaning
        ):
            return True
    return "values" in tokens and _is_plain(finding)


def _is_plain(finding: Finding) -> bool:
    """It shows on the plainest data, whichever arguments it needs."""
    clauses = next(iter(finding.conditions), {})
    return not any("." in name and name in finding.witness.choices for name in clauses)
