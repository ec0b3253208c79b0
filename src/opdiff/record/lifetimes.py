"""Says in which versions a finding appears, and where it was fixed."""

from collections.abc import Iterable, Mapping, Sequence, Set

from opdiff.record.finding import Finding
from opdiff.record.matching import outcome_in, same_kind
from opdiff.record.measurement import Identity, Measurement
from opdiff.record.model import PairKey, Replayed
from opdiff.versions import version_key


def date_findings(
    findings: Iterable[Finding], key: PairKey, identity: Identity, others: Sequence[Measurement]
) -> None:
    """Fill in `versions` and `fixed_in`. Of two runs of a version, the later one counts."""
    pairs = {
        other.identity.version: other.pairs[key]
        for other in others
        if other.identity.is_another_version_of(identity) and key in other.pairs
    }
    for finding in findings:
        outcomes = {version: outcome_in(pair, finding) for version, pair in pairs.items()}
        _date(finding, outcomes | {identity.version: finding.kind})


def date_pairs(baseline: Measurement, keys: Set[PairKey], others: Sequence[Measurement]) -> None:
    for key in keys & baseline.pairs.keys():
        date_findings(baseline.pairs[key].findings, key, baseline.identity, others)


def _date(finding: Finding, outcomes: Mapping[str, Replayed | None]) -> None:
    order = sorted(outcomes, key=version_key)
    finding.versions = [v for v in order if same_kind(outcomes[v] or "", finding.kind)]
    later = order[order.index(finding.versions[-1]) + 1 :]
    finding.fixed_in = next((version for version in later if outcomes[version] == "agrees"), "")
