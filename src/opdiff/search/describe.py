"""Writes a divergence down as a finding, with its id and reproducer."""

import hashlib
import json

from opdiff.catalogue.model import Pair
from opdiff.inputs.codec import encode_call
from opdiff.inputs.values import Call
from opdiff.language.text import Phase, Text, text, verbatim
from opdiff.language.translator import english
from opdiff.oracle.verdict import Aspect, Path, Verdict
from opdiff.programs.dialects import TORCH
from opdiff.programs.layers import STATE
from opdiff.programs.views import RAW, VIEWED
from opdiff.record.finding import Finding, Witness, as_worded
from opdiff.search import printing
from opdiff.search.divergence import Divergence
from opdiff.search.recording import recorded
from opdiff.search.region import Region
from opdiff.search.reproducer import Reproducer
from opdiff.search.trials import Trials
from opdiff.workers.outcomes import Raised


def write_finding(
    pair: Pair, trials: Trials, divergence: Divergence, verdict: Verdict, inputs_file: str = ""
) -> Finding:
    """With `inputs_file`, the arrays are there, and neither in the witness nor in the script."""
    aspect, witness = divergence.aspect, divergence.witness
    difference = verdict.differences[aspect]
    condition = divergence.condition
    cause = condition.requires or english(as_worded(condition, divergence.kind))
    phase = [divergence.phase] * (divergence.phase != "forward")
    apart = [aspect.value] * (condition.circumstance in ("kink", "model call"))
    parts = [pair.name, divergence.kind, cause, divergence.explored, *phase, *apart]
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
    recipe = witness.recipe
    earlier = encode_call(divergence.earlier.call) if divergence.earlier else None
    outcomes = [verdict.expected, verdict.actual]
    if difference.variable:
        outcomes = [*trials.after(witness, difference.variable)]
    expected, actual = (printing.evidence(outcome, difference) for outcome in outcomes)
    return Finding(
        id=hashlib.sha256(identity.encode()).hexdigest()[:12],
        kind=divergence.kind,
        severity="edge" if marginal else divergence.severity,
        conditions=condition.requires,
        variants=list(divergence.variants),
        exceptions=condition.unless,
        circumstance=condition.circumstance,
        detail=condition.detail,
        difference=difference.summary,
        place=place,
        tensor=str(difference.path[-1]) if difference.path and phase else "",
        witness=Witness(encode_call(stored), dict(recipe.choices), recipe.seed, earlier),
        size=float(f"{difference.size:.1e}"),
        slight=aspect is Aspect.ACCURACY,
        explored=divergence.explored,
        phase=divergence.phase,
        call=printing.call_text(witness.call, trials.side.call_text(witness.call)),
        expected=expected,
        actual=actual,
        reproducer=reproducer.source(),
        marginal=marginal,
        torch_rejects=isinstance(verdict.expected, Raised),
    )


def _place(path: Path, phase: Phase, has_weights: bool) -> Text | None:
    if path and phase != "forward":
        template = "the initial {name}" if phase == "initial" else "the gradient for {name}"
        return text(template, name=path[-1])
    if has_weights and path[:1] == (STATE,):
        return verbatim(path[1]) if path[1:] else None
    place = "".join(f"[{key!r}]" for key in path[has_weights:] if key not in (RAW, VIEWED))
    return verbatim(f"{'compared' if VIEWED in path else 'result'}{place}") if place else None


def is_marginal(divergence: Divergence, trials: Trials) -> bool:
    regions = [
        Region(requires) for requires in (*divergence.condition.requires, *divergence.variants)
    ]
    return all(
        verdict.differences[Aspect.ACCURACY].marginal
        for sample, verdict in trials.verdicts.items()
        if verdict.shows(Aspect.ACCURACY)
        and (sample is divergence.witness or any(r.surrounds(sample.choices) for r in regions))
    )
