"""Writes a divergence down as a finding, with its id and reproducer."""

import hashlib
import json
from collections.abc import Sequence

from opdiff.catalogue.model import Pair
from opdiff.inputs.codec import encode_call
from opdiff.inputs.values import Call
from opdiff.oracle.verdict import Aspect, Path, Verdict
from opdiff.programs.dialects import TORCH
from opdiff.programs.layers import STATE
from opdiff.programs.views import RAW, VIEWED
from opdiff.record.model import Finding, Phase, Witness
from opdiff.search import wording
from opdiff.search.divergence import Divergence
from opdiff.search.recording import recorded
from opdiff.search.region import Labels, Region
from opdiff.search.reproducer import Reproducer
from opdiff.search.trials import Trials
from opdiff.workers.outcomes import Raised


def write_finding(
    pair: Pair, trials: Trials, divergence: Divergence, verdict: Verdict, inputs_file: str = ""
) -> Finding:
    """With `inputs_file`, the arrays are there, and neither in the witness nor in the script."""
    aspect, witness = divergence.aspect, divergence.witness
    difference = verdict.differences[aspect]
    cause = divergence.conditions or divergence.when
    phase = [divergence.phase] * (divergence.phase != "forward")
    parts = [pair.name, divergence.kind, cause, divergence.explored, *phase]
    identity = json.dumps(parts, sort_keys=True)
    place = _place(difference.path, divergence.phase, pair.case.has_weights)
    other = pair.target_api or f"opdiff's own recipe for {pair.target}"
    title = f"{pair.torch_api} against {other}"
    dialect, device = trials.side.dialect, trials.worker.device
    reference, target = trials.programs(witness, divergence.earlier)
    # One process can hold torch on two devices, but not two builds of it.
    if dialect is TORCH and (device == "cpu" or trials.worker.python != trials.reference.python):
        reference = recorded(reference, verdict.expected)
    patience = trials.worker.patience * (target.effort if target.is_compiled else 1)
    reproducer = Reproducer(
        title, divergence, dialect, device, reference, target, verdict, patience, inputs_file
    )
    marginal = aspect is Aspect.ACCURACY and is_marginal(divergence, trials)
    stored = Call(inputs_file=inputs_file) if inputs_file else witness.call
    return Finding(
        id=hashlib.sha256(identity.encode()).hexdigest()[:12],
        kind=divergence.kind,
        severity="edge" if marginal else divergence.severity,
        when=divergence.when,
        also=[wording.when([variant]) or "almost always" for variant in divergence.variants],
        unless=divergence.unless,
        summary=f"{place}: {difference.summary}" if place else difference.summary,
        conditions=_as_lists(divergence.conditions),
        variants=_as_lists(divergence.variants),
        witness=Witness(encode_call(stored), dict(witness.recipe.choices), witness.recipe.seed),
        slight=aspect is Aspect.ACCURACY,
        explored=divergence.explored,
        phase=divergence.phase,
        call=wording.call_text(witness.call, trials.side.call_text(witness.call)),
        expected=wording.outcome_text(verdict.expected),
        actual=wording.outcome_text(verdict.actual),
        reproducer=reproducer.source(),
        fix=None,
        marginal=marginal,
        torch_rejects=isinstance(verdict.expected, Raised),
        new=True,
    )


def _place(path: Path, phase: Phase, has_weights: bool) -> str:
    if path and phase != "forward":
        return f"the {'initial' if phase == 'initial' else 'gradient for'} {path[-1]}"
    if has_weights and path[:1] == (STATE,):
        return str(path[1]) if path[1:] else ""
    place = "".join(f"[{key!r}]" for key in path[has_weights:] if key not in (RAW, VIEWED))
    return place and f"{'compared' if VIEWED in path else 'result'}{place}"


def is_marginal(divergence: Divergence, trials: Trials) -> bool:
    regions = [Region(requires) for requires in (*divergence.conditions, *divergence.variants)]
    return all(
        verdict.differences[Aspect.ACCURACY].marginal
        for sample, verdict in trials.verdicts.items()
        if verdict.shows(Aspect.ACCURACY)
        and (sample is divergence.witness or any(r.surrounds(sample.choices) for r in regions))
    )


def _as_lists(conditions: Sequence[Labels]) -> list[dict[str, list[str]]]:
    return [{name: list(labels) for name, labels in c.items()} for c in conditions]
