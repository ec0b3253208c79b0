"""Runs the stored input of a finding."""

from collections.abc import Iterable, Mapping

from opdiff.errors import CaseError
from opdiff.inputs.choices import Recipe, Sample
from opdiff.inputs.codec import decode_call
from opdiff.inputs.values import Call
from opdiff.oracle.verdict import Aspect, Note, Verdict
from opdiff.record.matching import input_id, same_kind
from opdiff.record.model import Gone, KnownFinding, Replayed
from opdiff.search import history
from opdiff.search.divergence import KINDS, Divergence, kind_of
from opdiff.search.phases import trials_for
from opdiff.search.space import Space
from opdiff.search.trials import Trials

_LUCKY_TRIES = 3
"""Fresh processes that must all agree, where stray memory could be right by chance."""


def replay(known: KnownFinding, trials: Trials) -> Divergence | None:
    ran = run_stored(known, trials)
    if ran is None:
        return None
    sample, verdict = ran
    for aspect in _aspects(known, sample):
        if verdict.shows(aspect):
            conditions, variants = (
                [{name: tuple(labels) for name, labels in c.items()} for c in stored]
                for stored in (known.conditions, known.variants)
            )
            return Divergence(
                aspect,
                sample,
                known.severity,
                known.when,
                conditions,
                variants,
                explored=known.explored,
                phase=known.phase,
            )
    return None


def as_gone(known: KnownFinding, replayed: Mapping[str, Replayed]) -> Gone:
    """A crash that became a wrong number is not mended, nor is what only hid for one call."""
    outcome = replayed.get(input_id(known))
    gone = Gone(known.id, known.kind, known.when, agrees=outcome == "agrees")
    if outcome and outcome != "agrees" and not same_kind(outcome, known.kind):
        gone.now = outcome
    return gone


def outcomes(
    stored: Iterable[KnownFinding], forward: Trials, unsteady: bool
) -> dict[str, Replayed]:
    """By input id. An input that could not be judged is left out."""
    distinct = {input_id(known): known for known in stored}
    found = {id: outcome_of(known, forward, unsteady) for id, known in sorted(distinct.items())}
    return {id: outcome for id, outcome in found.items() if outcome}


def outcome_of(known: KnownFinding, forward: Trials, unsteady: bool = False) -> Replayed | None:
    """It agrees only if the aspect that differed was judged, and nothing else differs either."""
    trials = trials_for(known.phase, forward)
    ran = run_stored(known, trials) if trials else None
    if trials is None or ran is None:
        return None
    sample, verdict = ran
    outcome = _outcome(known, sample, verdict)
    for _ in range(_LUCKY_TRIES * (unsteady or known.erratic)):
        if outcome == "agrees":
            outcome = _outcome(known, sample, trials.confirm(sample))
    # What is wrong only now and then cannot be shown to be right by a few runs.
    return None if outcome == "agrees" and known.erratic else outcome


def _outcome(known: KnownFinding, sample: Sample, verdict: Verdict) -> Replayed | None:
    shown = [
        kind_of(aspect, sample, known.phase)
        for aspect, difference in verdict.differences.items()
        if aspect in KINDS and (known.slight or not difference.marginal)
    ]
    if any(same_kind(kind, known.kind) for kind in shown):
        return known.kind
    if shown:
        return shown[0]
    is_judged = not verdict.judged.isdisjoint(_aspects(known, sample))
    return "agrees" if is_judged and Note.INCONCLUSIVE not in verdict.notes else None


def _aspects(known: KnownFinding, sample: Sample) -> list[Aspect]:
    return [a for a in KINDS if same_kind(kind_of(a, sample, known.phase), known.kind)]


def run_stored(known: KnownFinding, trials: Trials) -> tuple[Sample, Verdict] | None:
    # The earlier call is not stored, so agreement without it would prove nothing.
    if known.when.endswith(history.WHEN):
        return None
    witness = known.witness
    # The case may have changed since the input was stored.
    try:
        sample = Sample(decode_call(witness.call), Recipe(witness.seed, witness.choices))
        if not sample.call.arguments.keys() <= set(trials.reference.case.signature.names):
            return None
        if not _has_only_own_texts(sample, trials.reference.space):
            return None
        return sample, trials.verdict(sample)
    except (CaseError, KeyError, IndexError, ValueError):
        return None


def _has_only_own_texts(stored: Sample, space: Space) -> bool:
    """A call may take a text for a path or a function's name, and the file may be a stranger's."""
    unknown = _texts(stored.call)
    if unknown:
        unknown -= _texts(space.sample(stored.recipe).call)
    if unknown:
        calls = [*(s.call for s in space.singles.values()), *space.case.examples.values()]
        unknown = unknown.difference(*map(_texts, calls))
    return not unknown


def _texts(call: Call) -> set[str]:
    return {leaf for leaf in call.leaves() if isinstance(leaf, str)}
