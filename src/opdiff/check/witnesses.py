"""Runs the stored inputs of findings: to confirm a known one, and to date another run's."""

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from opdiff.catalogue.model import Pair
from opdiff.check.bench import Bench
from opdiff.check.checking import Check
from opdiff.check.corpus import Corpus
from opdiff.inputs.choices import Sample
from opdiff.oracle.verdict import Aspect, Note, Verdict
from opdiff.record.finding import Finding
from opdiff.record.matching import same_kind
from opdiff.record.model import Replayed
from opdiff.search.describe import write_finding
from opdiff.search.divergence import KINDS, Divergence, kind_of
from opdiff.search.trials import Trials

_EARLIER_CALLS = 4
"""To try for a finding whose format did not keep its own."""
_KEPT = (
    *("id", "kind", "severity", "when", "unless", "erratic", "allowance", "fix"),
    *("reach", "models", "size", "documented"),
)


def confirmed(known: Finding, pair: Pair, corpus: Corpus, check: Check) -> Finding | None:
    """The finding as its input shows it now, in the corpus's order or in any fresh process."""
    item = corpus.stored(known.phase, known.witness)
    for bench in _benches(check, known) if item else ():
        trials = bench.trials(known.phase, known.tensor)
        if item is None or trials is None:
            return None
        for earlier in _earlier_calls(known, corpus):
            sample = item.sample
            verdict = trials.confirm(sample, earlier) if earlier else trials.verdict(sample)
            if aspect := aspect_shown(known, sample, verdict):
                shown = rewritten(known, pair, trials, aspect, sample, verdict, earlier)
                # The corpus may have the same call under other options.
                shown.witness = replace(known.witness, earlier=shown.witness.earlier)
                return shown
    return None


def rewritten(
    known: Finding,
    pair: Pair,
    trials: Trials,
    aspect: Aspect,
    sample: Sample,
    verdict: Verdict,
    earlier: Sample | None = None,
) -> Finding:
    """The same finding, with the outputs and reproducer of this sample."""
    own = (known.severity, known.condition, known.variants, known.explored, earlier)
    shown = write_finding(pair, trials, Divergence(aspect, sample, *own), verdict)
    shown.marginal = known.marginal and shown.slight
    shown.slight = known.slight if known.allowance else shown.slight
    return replace(shown, **{name: getattr(known, name) for name in _KEPT})


def _benches(check: Check, known: Finding) -> Iterator[Bench]:
    yield check.bench
    # Stray memory may be right by chance, and is never called fixed for that.
    if not (known.marginal or (known.allowance and known.reproducer)):
        yield from check.alone()


def _earlier_calls(known: Finding, corpus: Corpus) -> list[Sample | None]:
    if known.circumstance != "earlier call":
        return [None]
    if known.witness.earlier:
        return [*filter(None, [corpus.sample(known.witness.earlier, known.witness)])]
    return [item.sample for item in islice(corpus.singles, _EARLIER_CALLS)]


def aspect_shown(known: Finding, sample: Sample, verdict: Verdict) -> Aspect | None:
    shown = [
        aspect
        for aspect in _aspects(known, sample)
        if verdict.shows(aspect) and (known.slight or not verdict.differences[aspect].marginal)
    ]
    return min(
        shown,
        key=lambda a: (
            (a is Aspect.ACCURACY) != known.slight,
            kind_of(a, sample, known.phase) != known.kind,
        ),
        default=None,
    )


def _aspects(known: Finding, sample: Sample) -> list[Aspect]:
    aspects = (a for a in KINDS if (a is Aspect.KINK) == (known.circumstance == "kink"))
    return [a for a in aspects if same_kind(kind_of(a, sample, known.phase), known.kind)]


def replayed(known: Finding, corpus: Corpus, bench: Bench) -> Replayed | None:
    """It agrees only if the aspect that differed was judged, and nothing else differs either."""
    item, trials = corpus.stored(known.phase, known.witness), bench.trials(known.phase)
    # Without the earlier call, agreement would prove nothing.
    if item is None or trials is None or known.circumstance == "earlier call":
        return None
    sample, verdict = item.sample, trials.verdict(item.sample)
    if aspect_shown(known, sample, verdict):
        return known.kind
    for aspect, difference in verdict.differences.items():
        if aspect in KINDS and not difference.marginal:
            return kind_of(aspect, sample, known.phase)
    is_judged = not verdict.judged.isdisjoint(_aspects(known, sample))
    # What is wrong only now and then cannot be shown to be right by a few runs.
    is_sure = Note.INCONCLUSIVE not in verdict.notes and known.allowance != "stray memory"
    return "agrees" if is_judged and is_sure else None
