"""Says in which versions a finding appears, and where it was fixed."""

from collections.abc import Iterable, Mapping, Sequence

from opdiff.record.baseline import Baseline, Identity, KnownPair, PairKey
from opdiff.record.matching import input_id, same_kind
from opdiff.record.model import KnownFinding, Replayed
from opdiff.versions import version_key


def outcome_in(pair: KnownPair, finding: KnownFinding) -> Replayed | None:
    """What a finding's input gave in another run. None if that run did not judge it."""
    stored = input_id(finding)
    if any(own.id == finding.id or input_id(own) == stored for own in pair.findings):
        return finding.kind
    return pair.replayed.get(stored)


def date_findings(
    findings: Iterable[KnownFinding], key: PairKey, identity: Identity, others: Sequence[Baseline]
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


def date_baseline(baseline: Baseline, others: Sequence[Baseline]) -> None:
    for key, pair in baseline.pairs.items():
        date_findings(pair.findings, key, baseline.identity, others)


def _date(finding: KnownFinding, outcomes: Mapping[str, Replayed | None]) -> None:
    order = sorted(outcomes, key=version_key)
    finding.versions = [v for v in order if same_kind(outcomes[v] or "", finding.kind)]
    later = order[order.index(finding.versions[-1]) + 1 :]
    finding.fixed_in = next((version for version in later if outcomes[version] == "agrees"), "")
