"""Turns causes into findings: merged, named, graded and given a reproducer."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from opdiff.catalogue.model import Pair
from opdiff.findings import wording
from opdiff.findings.cause import Cause
from opdiff.findings.reproducer import Reproducer
from opdiff.findings.trials import Trials
from opdiff.inputs.choices import Sample
from opdiff.inputs.codec import encode_call
from opdiff.oracle.verdict import Aspect, Difference, Verdict
from opdiff.plan.region import Labels
from opdiff.results.model import Finding, Kind, Severity, Witness

KINDS: dict[Aspect, Kind] = {
    Aspect.CRASH: "crash",
    Aspect.HANG: "hang",
    Aspect.RAISES: "raises",
    Aspect.ACCEPTS: "accepts",
    Aspect.STRUCTURE: "structure",
    Aspect.FORM: "structure",
    Aspect.SHAPE: "shape",
    Aspect.DTYPE: "dtype",
    Aspect.MUTATION: "mutation",
    Aspect.VALUE: "value",
    Aspect.ACCURACY: "value",
    Aspect.NONFINITE: "nonfinite",
    Aspect.DISTRIBUTION: "distribution",
}
_FLOAT32_ROUNDING = 1e-6


@dataclass(frozen=True)
class Divergence:
    """A finding before it is written down."""

    aspect: Aspect
    witness: Sample
    conditions: Sequence[Labels]
    when: str
    unless: str = ""
    needs_edge_input: bool = False
    explored: bool = False


def kind_of(aspect: Aspect, witness: Sample) -> Kind:
    if KINDS[aspect] == "value":
        if witness.call.overwritten:
            return "mutation"
        numbers = [leaf for leaf in witness.call.leaves() if isinstance(leaf, float)]
        if not all(np.isfinite(data).all() for data in (*witness.call.arrays(), numbers)):
            return "nonfinite"
    return KINDS[aspect]


def severity_of(divergence: Divergence, difference: Difference) -> Severity:
    if divergence.aspect in (Aspect.CRASH, Aspect.HANG, Aspect.RAISES):
        return "loud"
    is_edge = (
        divergence.needs_edge_input
        or divergence.aspect in (Aspect.DTYPE, Aspect.FORM, Aspect.ACCEPTS)
        # The input is outside the operation's domain.
        or not difference.torch_finite
        # A float64 result of float32's precision: in effect, only the dtype differs.
        or (divergence.aspect is Aspect.ACCURACY and difference.relative_error < _FLOAT32_ROUNDING)
    )
    return "edge" if is_edge else "silent"


def merge(causes: Sequence[Cause]) -> list[tuple[Cause, Divergence]]:
    """One divergence for causes that are the same, or mirror images in two operands."""
    groups: dict[object, list[Cause]] = defaultdict(list)
    for cause in causes:
        requires = cause.region.requires
        facets = sorted((name.partition(".")[2] or name, requires[name]) for name in requires)
        key = (kind_of(cause.aspect, cause.witness), *facets)
        group = groups[key]
        if any(other.region.requires == requires for other in group):
            continue
        if group and len(requires.keys() - group[0].region.requires.keys()) != 1:
            group = groups[key, *requires]
        if not any(other.region.requires == requires for other in group):
            group.append(cause)
    return [(group[0], _divergence(group)) for group in groups.values()]


def _divergence(group: Sequence[Cause]) -> Divergence:
    cause = group[0]
    conditions = [member.region.requires for member in group]
    when = wording.when(conditions)
    recipe = cause.witness.recipe
    if cause.explored and (recipe.sizes or recipe.elements or not when):
        when = f"{when}, " * bool(when) + "for some sizes or values"
    unless = wording.unless(cause.region.unless)
    when = when or ("almost always" if unless else "always")
    return Divergence(
        cause.aspect,
        cause.witness,
        conditions,
        when,
        unless,
        cause.needs_edge_input,
        cause.explored,
    )


def write_finding(pair: Pair, trials: Trials, divergence: Divergence, verdict: Verdict) -> Finding:
    aspect, witness = divergence.aspect, divergence.witness
    difference = verdict.differences[aspect]
    kind = kind_of(aspect, witness)
    conditions = [{name: list(c[name]) for name in c} for c in divergence.conditions]
    identity = [pair.name, kind, conditions or divergence.when, *["explored"] * divergence.explored]
    place = "".join(f"[{key!r}]" for key in difference.path)
    title = f"{pair.torch_api} against {pair.target_api or pair.target}. When: {divergence.when}."
    reproducer = Reproducer(
        title, trials.side.dialect, trials.worker.device, *trials.programs(witness), verdict, aspect
    )
    return Finding(
        id=hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:12],
        kind=kind,
        severity=severity_of(divergence, difference),
        when=divergence.when,
        unless=divergence.unless,
        summary=f"result{place}: {difference.summary}" if place else difference.summary,
        conditions=conditions,
        witness=Witness(
            encode_call(witness.call), dict(witness.recipe.choices), witness.recipe.seed
        ),
        slight=aspect is Aspect.ACCURACY,
        explored=divergence.explored,
        expected=wording.outcome_text(verdict.expected),
        actual=wording.outcome_text(verdict.actual),
        reproducer=reproducer.source(),
        fix=None,
        new=True,
    )
