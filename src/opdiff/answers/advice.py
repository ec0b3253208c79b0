"""What to write in place of a torch API, judged from its pairs in one column."""

from collections.abc import Iterable
from itertools import chain
from typing import Literal

from msgspec import Struct

from opdiff.language.translator import english
from opdiff.record.finding import GRAVEST_FIRST, Finding, Fix, Flaw
from opdiff.record.measurement import Measurement
from opdiff.record.model import RAN, PairResult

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
    "edge": "Differs only on unusual calls, in the type, or by very little",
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


class Advice(Struct):
    target_api: str
    """Empty for opdiff's own recipe."""
    code: str
    """The fix or recipe, over torch's parameter names; else the documented call."""
    basis: Literal["documented", "closest", "fix", "recipe"]
    still_wrong: list[str]
    """The conditions under which even this code is silently wrong."""
    weights: dict[str, str]
    flaws: list[Flaw]
    """`still_wrong` as data."""


def standing_of(pair: PairResult) -> Standing:
    if pair.status != "diverges":
        return pair.status
    met = {finding.severity for finding in pair.findings if finding.is_ordinary}
    return next((severity for severity in GRAVEST_FIRST if severity in met), "edge")


def is_usable(pair: PairResult) -> bool:
    """It ran, and has a kernel for float32 or, as `angle` does, for the first dtype tried."""
    first = next(iter(pair.dtypes.values()), True)
    return pair.status in RAN and (first or pair.dtypes.get("float32", True))


def fix_of(pair: PairResult) -> Fix | None:
    """A pair has one fix, which each finding that it mends holds."""
    return next((finding.fix for finding in pair.findings if finding.fix), None)


def gravest_first(findings: Iterable[Finding]) -> list[Finding]:
    """Of one rank, gross errors under short conditions are the likeliest to be met."""
    return sorted(findings, key=lambda finding: (finding.rank, finding.slight, _clauses(finding)))


def _clauses(finding: Finding) -> int:
    return min(map(len, finding.conditions), default=0)


def best_first(pairs: Iterable[PairResult]) -> list[PairResult]:
    """The usable ones of an API's pairs."""
    return sorted(filter(is_usable, pairs), key=_drawbacks)


def advice_in(column: Measurement, api: str) -> Advice | None:
    """None if no counterpart is usable, or if a baseline's entry is all that is known."""
    pairs = column.by_api.get(api, [])
    if any(pair.bare and pair.status in RAN for pair in pairs):
        return None
    best = next(iter(best_first(pairs)), None)
    if best is None:
        return None
    left = _silent_left(best)
    words = [english(flaw.text) for flaw in left]
    if best.recipe:
        return Advice("", best.recipe.code, "recipe", words, best.weights, left)
    if fix := _needed_fix(best):
        return Advice(best.target_api, fix.code, "fix", words, fix.weights or best.weights, left)
    is_sound = not left and not any(map(_breaks_plain_use, best.findings))
    basis: Literal["documented", "closest"] = "documented" if is_sound else "closest"
    return Advice(best.target_api, best.call, basis, words, best.weights, left)


def _needed_fix(pair: PairResult) -> Fix | None:
    """An edge case, or an error on rare input, is no reason to give up the plain call."""
    grave: Iterable[Finding] = (
        f for f in pair.findings if f.severity == "silent" or _breaks_plain_use(f)
    )
    grave = chain(grave, (finding for finding in pair.findings if finding.phase == "initial"))
    return next((finding.fix for finding in grave if finding.fix), None)


def _breaks_plain_use(finding: Finding) -> bool:
    if finding.severity == "edge" or finding.phase != "forward":
        return False
    # A witness lists only the options in which it departs from the plainest call.
    departures = finding.witness.choices
    hits_plainest = any(first.keys().isdisjoint(departures) for first in finding.conditions[:1])
    return finding.condition.is_everywhere or (hits_plainest and finding.severity == "loud")


def _silent_left(pair: PairResult) -> list[Flaw]:
    """A fix was searched like the pair, so its own limits say what remains."""
    fix = _needed_fix(pair)
    flaws = fix.flaws if fix else [finding.flaw for finding in pair.findings]
    return [flaw for flaw in flaws if flaw.severity == "silent"]


def _drawbacks(pair: PairResult) -> tuple[object, ...]:
    is_fixed = _needed_fix(pair) is not None
    left = [finding for finding in pair.findings if not (is_fixed and finding.fix)]
    # A call that nearly always raises has had no chance to be silently wrong.
    is_useless = any(gap.is_everywhere for gap in pair.gaps) or any(map(_breaks_plain_use, left))
    loud = sum(finding.severity == "loud" and finding.is_ordinary for finding in left)
    silent = len(_silent_left(pair))
    return is_useless, silent, is_fixed, pair.undocumented, loud, len(left), pair.target_api
