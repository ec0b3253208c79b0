"""Makes a finding of another run's or pair's input that differs here too, if the plan missed it."""

from collections.abc import Sequence

from opdiff.inputs.choices import Recipe
from opdiff.record.matching import same_kind
from opdiff.record.model import Finding, KnownFinding, Phase, Replayed
from opdiff.run.replay import run_stored
from opdiff.search import support, wording
from opdiff.search.divergence import KINDS, Divergence, severity_of
from opdiff.search.search import Search
from opdiff.search.trials import Trials

_WHEN = "on an input stored by another run"


def is_lead(stored: KnownFinding, outcome: Replayed | None, findings: Sequence[Finding]) -> bool:
    """Whether its input gave a difference of a kind, or a gravity, that the findings lack."""
    if not outcome or outcome == "agrees" or stored.erratic:
        return False
    is_searched = stored.phase in ("forward", "backward")
    is_silent = stored.severity == "silent" and same_kind(outcome, stored.kind)
    return is_searched and not _is_among(findings, outcome, stored.phase, is_silent)


def is_worth_trying(of_sibling: KnownFinding, findings: Sequence[Finding]) -> bool:
    """Any input could disprove "agrees". Beyond that, only silent faults repay the calls."""
    matters = of_sibling.severity == "silent" or not findings
    return matters and is_lead(of_sibling, of_sibling.kind, findings)


def is_reported(found: Divergence, findings: Sequence[Finding]) -> bool:
    return _is_among(findings, found.kind, found.phase, found.severity == "silent")


def _is_among(findings: Sequence[Finding], kind: str, phase: Phase, is_silent: bool) -> bool:
    return any(
        same_kind(f.kind, kind) and f.phase == phase and (f.severity == "silent" or not is_silent)
        for f in findings
    )


def follow(stored: KnownFinding, trials: Trials) -> list[Divergence]:
    """The stored condition was measured on another release or API, so it is measured again."""
    ran = run_stored(stored, trials)
    if ran is None:
        return []
    sample, verdict = ran
    space, found = trials.reference.space, []
    drawn = space.sample(Recipe(space.seed, stored.witness.choices))
    for aspect, difference in verdict.differences.items():
        if aspect not in KINDS or difference.marginal:
            continue
        if trials.verdict(drawn).shows(aspect):
            search = Search(space, trials, {aspect})
            search.explain(drawn)
            found += support.divergences(search)
        else:
            severity = severity_of(aspect, difference, stored.severity == "edge")
            when = wording.in_phase(_WHEN, aspect, stored.phase)
            found.append(Divergence(aspect, sample, severity, when, phase=stored.phase))
    return found
