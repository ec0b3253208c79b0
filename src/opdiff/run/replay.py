"""Runs the stored input of a baseline's finding."""

from opdiff.baselines.matching import same_kind
from opdiff.errors import CaseError
from opdiff.findings import history
from opdiff.findings.divergence import KINDS, Divergence, kind_of
from opdiff.findings.trials import Trials
from opdiff.inputs.choices import Recipe, Sample
from opdiff.inputs.codec import decode_call
from opdiff.results.model import Gone, KnownFinding


def replay(known: KnownFinding, trials: Trials) -> Divergence | Gone:
    witness = known.witness
    sample = Sample(decode_call(witness.call), Recipe(witness.seed, witness.choices))
    unchecked = Gone(known.id, known.kind, known.when, agrees=False)
    # The earlier call is not stored, so agreement without it would prove nothing.
    if known.when.endswith(history.WHEN):
        return unchecked
    # The case may have changed since the baseline was written.
    if not sample.call.arguments.keys() <= set(trials.reference.case.signature.names):
        return unchecked
    try:
        verdict = trials.verdict(sample)
    except (CaseError, KeyError, IndexError):
        return unchecked

    aspects = [a for a in KINDS if same_kind(kind_of(a, sample, known.phase), known.kind)]
    for aspect in aspects:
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
    return Gone(known.id, known.kind, known.when, agrees=not verdict.judged.isdisjoint(aspects))
