"""What to write in place of a torch API, judged from its pairs in one column."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from opdiff.answers.measurement import Measurement
from opdiff.record.gate import RAN
from opdiff.record.model import GRAVEST_FIRST, Finding, Fix, PairResult

Standing = Literal[
    "agrees",
    "edge",
    "loud",
    "silent",
    "unsupported",
    "missing",
    "excluded",
    "untested",
    "harness-error",
]
STANDINGS: dict[Standing, str] = {
    "agrees": "No difference found",
    "edge": "Differs only in edge cases or in the type",
    "loud": "Raises or crashes on some input that torch takes",
    "silent": "Not safe: wrong results for ordinary input, with no error",
    "unsupported": "No kernel on this device",
    "missing": "Does not exist in this version",
    "excluded": "Not compared",
    "untested": "Not tested, so nothing is known",
    "harness-error": "Not tested: opdiff itself failed",
}
LEADS = {
    "documented": "Call it directly:",
    "closest": "Nothing is known to be right throughout. The closest is",
    "fix": "The plain call is not enough. Use the fix for",
    "recipe": "There is no counterpart. Use",
}
"""By the basis of the advice. The counterpart's name follows."""
_EVERYWHERE = ("always", "almost always")


class Advice(Struct):
    target_api: str
    """Empty for opdiff's own recipe."""
    code: str
    """The fix or recipe, over torch's parameter names; else the documented call."""
    basis: Literal["documented", "closest", "fix", "recipe"]
    still_wrong: list[str]
    """The conditions under which even this code is silently wrong."""
    weights: dict[str, str]


def standing_of(pair: PairResult) -> Standing:
    if pair.status != "diverges":
        return pair.status
    return next((s for s in GRAVEST_FIRST if any(f.severity == s for f in pair.findings)), "edge")


def is_usable(pair: PairResult) -> bool:
    """It ran, and has a kernel for float32 or, as `angle` does, for the first dtype tried."""
    first = next(iter(pair.dtypes.values()), True)
    return pair.status in RAN and (first or pair.dtypes.get("float32", True))


def fix_of(pair: PairResult) -> Fix | None:
    """A pair has one fix, which each finding that it mends holds."""
    return next((finding.fix for finding in pair.findings if finding.fix), None)


def gravest_first(findings: Iterable[Finding]) -> list[Finding]:
    """Of one severity, gross errors under short conditions are the likeliest to be met."""
    return sorted(findings, key=lambda f: (GRAVEST_FIRST.index(f.severity), f.slight, _clauses(f)))


def _clauses(finding: Finding) -> int:
    return min(map(len, finding.conditions), default=0)


def best_first(pairs: Iterable[PairResult]) -> list[PairResult]:
    """The usable ones of an API's pairs."""
    return sorted(filter(is_usable, pairs), key=_drawbacks)


def advice_in(column: Measurement, api: str) -> Advice | None:
    """None if no counterpart is usable, or if a baseline's entry is all that is known."""
    pairs = column.by_api.get(api, [])
    if any(map(column.is_bare, pairs)):
        return None
    best = next(iter(best_first(pairs)), None)
    if best is None:
        return None
    left = _silent_left(best)
    if best.recipe:
        return Advice("", best.recipe.code, "recipe", left, best.weights)
    if fix := _needed_fix(best):
        return Advice(best.target_api, fix.code, "fix", left, fix.weights or best.weights)
    is_sound = not left and not any(map(_breaks_plain_use, best.findings))
    return Advice(
        best.target_api, best.call, "documented" if is_sound else "closest", left, best.weights
    )


def _needed_fix(pair: PairResult) -> Fix | None:
    """An edge case, or an error on rare input, is no reason to give up the plain call."""
    grave = (f for f in pair.findings if f.severity == "silent" or _breaks_plain_use(f))
    return next((finding.fix for finding in grave if finding.fix), None)


def _breaks_plain_use(finding: Finding) -> bool:
    if finding.severity == "edge" or finding.phase != "forward":
        return False
    # A witness lists only the options in which it departs from the plainest call.
    departures = finding.witness.choices
    hits_plainest = any(first.keys().isdisjoint(departures) for first in finding.conditions[:1])
    return finding.when in _EVERYWHERE or (hits_plainest and finding.severity == "loud")


def _silent_left(pair: PairResult) -> list[str]:
    """A fix was searched like the pair, so its own limits say what remains."""
    if fix := _needed_fix(pair):
        return [limit for limit in fix.limits if " (silent): " in limit]
    return [f"{f.kind} (silent): {f.when}" for f in pair.findings if f.severity == "silent"]


def _drawbacks(pair: PairResult) -> tuple[object, ...]:
    is_fixed = _needed_fix(pair) is not None
    left = [finding for finding in pair.findings if not (is_fixed and finding.fix)]
    # A call that nearly always raises has had no chance to be silently wrong.
    is_useless = "almost always" in pair.limits or any(map(_breaks_plain_use, left))
    loud = sum(finding.severity == "loud" for finding in left)
    silent = len(_silent_left(pair))
    return is_useless, silent, is_fixed, pair.undocumented, loud, len(left), pair.target_api
