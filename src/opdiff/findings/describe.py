"""Writes a divergence down as a finding, with its id and reproducer."""

import hashlib
import json
from collections.abc import Sequence

from opdiff.catalogue.model import Pair
from opdiff.findings import wording
from opdiff.findings.divergence import Divergence
from opdiff.findings.recording import recorded
from opdiff.findings.reproducer import Reproducer
from opdiff.findings.trials import Trials
from opdiff.inputs.codec import encode_call
from opdiff.oracle.verdict import Aspect, Verdict
from opdiff.plan.region import Labels, Region
from opdiff.programs.dialects import TORCH
from opdiff.programs.views import RAW, VIEWED
from opdiff.results.model import Finding, Witness
from opdiff.workers.outcomes import Raised


def write_finding(pair: Pair, trials: Trials, divergence: Divergence, verdict: Verdict) -> Finding:
    aspect, witness = divergence.aspect, divergence.witness
    difference = verdict.differences[aspect]
    cause = divergence.conditions or divergence.when
    identity = json.dumps([pair.name, divergence.kind, cause, divergence.explored], sort_keys=True)
    place = "".join(f"[{key!r}]" for key in difference.path if key not in (RAW, VIEWED))
    part = "compared" if VIEWED in difference.path else "result"
    other = pair.target_api or f"opdiff's own recipe for {pair.target}"
    title = f"{pair.torch_api} against {other}"
    dialect, device = trials.side.dialect, trials.worker.device
    reference, target = trials.programs(witness, divergence.earlier)
    if dialect is TORCH and device == "cpu":
        reference = recorded(reference, verdict.expected)
    reproducer = Reproducer(title, divergence, dialect, device, reference, target, verdict)
    marginal = aspect is Aspect.ACCURACY and _is_marginal(divergence, trials)
    return Finding(
        id=hashlib.sha256(identity.encode()).hexdigest()[:12],
        kind=divergence.kind,
        severity="edge" if marginal else divergence.severity,
        when=divergence.when,
        also=[wording.when([variant]) or "almost always" for variant in divergence.variants],
        unless=divergence.unless,
        summary=f"{part}{place}: {difference.summary}" if place else difference.summary,
        conditions=_as_lists(divergence.conditions),
        variants=_as_lists(divergence.variants),
        witness=Witness(
            encode_call(witness.call), dict(witness.recipe.choices), witness.recipe.seed
        ),
        slight=aspect is Aspect.ACCURACY,
        explored=divergence.explored,
        call=wording.call_text(witness.call, trials.side.call_text(witness.call)),
        expected=wording.outcome_text(verdict.expected),
        actual=wording.outcome_text(verdict.actual),
        reproducer=reproducer.source(),
        fix=None,
        marginal=marginal,
        torch_rejects=isinstance(verdict.expected, Raised),
        new=True,
    )


def _is_marginal(divergence: Divergence, trials: Trials) -> bool:
    regions = [Region(requires) for requires in (*divergence.conditions, *divergence.variants)]
    return all(
        verdict.differences[Aspect.ACCURACY].marginal
        for sample, verdict in trials.verdicts.items()
        if verdict.shows(Aspect.ACCURACY)
        and (sample is divergence.witness or any(r.surrounds(sample.choices) for r in regions))
    )


def _as_lists(conditions: Sequence[Labels]) -> list[dict[str, list[str]]]:
    return [{name: list(labels) for name, labels in c.items()} for c in conditions]
