"""Gives a vendor's finding the library's entry as its fix, where that agrees on its input."""

from collections.abc import Sequence

from opdiff.catalogue.fix_library import import_line
from opdiff.record import outcomes
from opdiff.record.finding import Finding, Fix
from opdiff.record.model import RAN, PairResult

_RIGHT = {outcomes.AGREES, outcomes.MARGINAL, outcomes.KINK}


def is_cured(finding: Finding, allowed: outcomes.Allowed) -> bool:
    """`allowed` is what the entry gave. Without an earlier call, agreement proves nothing."""
    gave = allowed.get(outcomes.input_key(finding.phase, finding.witness.call))
    if not gave or finding.circumstance == "earlier call":
        return False
    aspects = {part.partition(":")[0] for outcome in gave for part in outcome.split()}
    return aspects <= (_RIGHT - {outcomes.KINK} if finding.circumstance == "kink" else _RIGHT)


def entry_as_fix(entry: PairResult) -> Fix:
    flaws = [finding.flaw for finding in entry.findings]
    return Fix.of(import_line(entry.target_api), flaws, entry.compared, entry.target_api)


def note_cures(pairs: Sequence[PairResult]) -> None:
    """A fix that a port declares stays, if it is verified."""
    entries = {
        (pair.target, pair.torch_api): (entry_as_fix(pair), outcomes.unpacked(pair.outcomes))
        for pair in pairs
        if pair.is_in_library and pair.status in RAN
    }
    for pair in pairs:
        if pair.is_in_library or (pair.target, pair.torch_api) not in entries:
            continue
        fix, allowed = entries[pair.target, pair.torch_api]
        for finding in pair.findings:
            declared = finding.fix if finding.fix and not finding.fix.entry else None
            if not (declared and declared.verified):
                finding.fix = fix if is_cured(finding, allowed) else declared
