"""Gives each traced line the call to write, with the line's own arguments."""

from pathlib import Path

from msgspec.structs import replace

from opdiff.answers.rewriting import rewritten
from opdiff.answers.standing import keeps_name
from opdiff.catalogue.forms import pair_name
from opdiff.record.masking import masked_source
from opdiff.record.model import RAN, PairResult, TracedOutcome
from opdiff.report.traced import OutcomeKey, key_of
from opdiff.run.preflight import Run
from opdiff.tools.scan.uses import Usage
from opdiff.tools.trace.counterparts import baselines_for
from opdiff.tools.trace.ledger import Ledger
from opdiff.tools.trace.source import Source


def note_calls_to_write(ledger: Ledger, source: Source, run: Run) -> dict[OutcomeKey, str]:
    """The results get them without their literals. What is returned has them whole."""
    advised = {t: source.advised(baselines_for(run, t)) for t in run.settings.targets}
    calls = {}
    for (file, number, api), line in ledger.lines.items():
        for outcome in (outcome for outcome in line.outcomes if outcome.status in RAN):
            pair = ledger.pairs[pair_name(api, outcome.target, outcome.target_api)]
            use = next(iter(source.uses(file, number, api)), None)
            scans = advised[outcome.target].get((str(Path(file)), number, api))
            if chosen := _to_write(pair, outcome, use, ledger.entries, scans):
                call = rewritten(use.call if use else None, bool(use and use.uncertain), chosen)
                calls[key_of(line, outcome)], outcome.write = call, masked_source(call)
    return calls


def _to_write(
    pair: PairResult,
    outcome: TracedOutcome,
    use: Usage | None,
    entries: dict[tuple[str, str], str],
    scans: str | None,
) -> PairResult | None:
    """`scans` is what `scan` says to write there."""
    entry = entries.get((pair.target, pair.torch_api))
    in_library = replace(pair, target_api=entry, renames={}) if entry else None
    found = [f for f in pair.findings if f.id in outcome.findings and f.severity != "edge"]
    if found:
        is_cured = all(f.fix and f.fix.entry for f in found)
        return in_library if is_cured else None
    if outcome.findings or use is None:
        return None
    if pair.is_converted or pair.is_in_library:
        return in_library
    is_renamed = not keeps_name(pair) or not use.keywords.keys().isdisjoint(pair.renames)
    # `scan` names a counterpart of torch's name where a likelier one would be wrong.
    has_trap = bool(scans) and scans == rewritten(use.call, use.uncertain, pair)
    return pair if is_renamed or has_trap else None
