"""How a pair stands, and which of an API's pairs is the best to write."""

from collections.abc import Iterable
from typing import Literal

from opdiff.record.finding import GRAVEST_FIRST, Finding, Fix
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
_INTERNAL = ("paddle.base.", "paddle.framework.", "mindspore.common.")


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
    """That of its gravest finding which has one."""
    return next((finding.fix for finding in gravest_first(pair.findings) if finding.fix), None)


def entry_among(pairs: Iterable[PairResult]) -> PairResult | None:
    """The library's, if it runs here."""
    return next((pair for pair in pairs if pair.is_in_library and is_usable(pair)), None)


def gravest_first(findings: Iterable[Finding]) -> list[Finding]:
    """Of one rank, gross errors under short conditions are the likeliest to be met."""
    return sorted(findings, key=lambda finding: (finding.rank, finding.slight, _clauses(finding)))


def _clauses(finding: Finding) -> int:
    return min(map(len, finding.conditions), default=0)


def best_first(pairs: Iterable[PairResult]) -> list[PairResult]:
    """The usable ones of an API's pairs, without the library's."""
    return sorted((p for p in pairs if is_usable(p) and not p.is_in_library), key=_drawbacks)


def hits_plain_use(finding: Finding) -> bool:
    """It shows whichever options the call takes, or on the plainest."""
    if finding.severity == "edge" or finding.phase != "forward":
        return False
    # A witness lists only the options in which it departs from the plainest call.
    departures = finding.witness.choices
    hits_plainest = any(first.keys().isdisjoint(departures) for first in finding.conditions[:1])
    return finding.condition.is_everywhere or (hits_plainest and finding.circumstance == "")


def keeps_path(pair: PairResult) -> bool:
    """It is what a porter gets who only replaces the framework's name."""
    return pair.target_api == pair.torch_api.replace("torch", pair.target, 1)


def keeps_name(pair: PairResult) -> bool:
    return pair.target_api.rpartition(".")[2] == pair.torch_api.rpartition(".")[2]


def _drawbacks(pair: PairResult) -> tuple[object, ...]:
    met = [finding for finding in pair.findings if finding.is_ordinary]
    # A call that nearly always raises has had no chance to be silently wrong.
    raises = any(hits_plain_use(finding) for finding in met if finding.severity == "loud")
    is_useless = raises or any(gap.is_everywhere for gap in pair.gaps)
    is_internal = pair.target_api.startswith(_INTERNAL)
    silent = sum(finding.severity == "silent" for finding in met)
    of_models = sum(finding.reach == "models" for finding in met)
    likeness = (not pair.target_api, not keeps_path(pair), not keeps_name(pair), pair.undocumented)
    return is_useless, is_internal, silent, of_models, likeness, len(met), pair.target_api
