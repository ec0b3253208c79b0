"""Gathers the causes that look like one fault into one divergence.

One fault seldom fits one condition: a remainder that fails for large quotients shows for a
large dividend, for a small divisor, and for milder mixes of the two in float16.
"""

from collections.abc import Sequence

from opdiff.findings import wording
from opdiff.findings.cause import Cause
from opdiff.findings.divergence import Divergence, kind_of, severity_of
from opdiff.findings.reduction import smallest_witness, symptom
from opdiff.findings.trials import Trials
from opdiff.oracle.verdict import NUMERIC, Aspect
from opdiff.plan.region import Labels
from opdiff.plan.space import Space
from opdiff.results.model import Severity


def group(causes: Sequence[Cause], space: Space, trials: Trials) -> list[Divergence]:
    groups: list[list[Cause]] = []
    for cause in causes:
        home = next((g for g in groups if _is_variant(cause, g[0], trials)), None)
        if home is None:
            groups.append([cause])
        else:
            home.append(cause)
    return [_divergence(members, space, trials) for members in groups]


def _is_variant(cause: Cause, first: Cause, trials: Trials) -> bool:
    if kind_of(cause.aspect, cause.witness) != kind_of(first.aspect, first.witness):
        return False
    if cause.region.requires == first.region.requires:
        return True
    # What only the nightly profile finds must not change what the `ci` profile reports.
    if cause.explored != first.explored or (first.aspect, cause.aspect) == _SLIGHT_THEN_GROSS:
        return False
    if _is_mirror(cause.region.requires, first.region.requires):
        return True
    if cause.aspect in (Aspect.RAISES, Aspect.ACCEPTS):
        ours, theirs = (symptom(trials, c.aspect, c.witness) for c in (cause, first))
        return ours == theirs
    names, first_names = (c.witness.recipe.choices.keys() for c in (cause, first))
    if cause.aspect is Aspect.DTYPE:
        ours, theirs = (trials.verdict(c.witness).differences[c.aspect] for c in (cause, first))
        return names == first_names or ours.summary == theirs.summary
    magnitudes = any(name.endswith(".values") for name in names & first_names)
    return names == first_names or (cause.aspect in NUMERIC and magnitudes and len(names) > 1)


_SLIGHT_THEN_GROSS = (Aspect.ACCURACY, Aspect.VALUE)


def _is_mirror(one: Labels, other: Labels) -> bool:
    """The same condition, but with one clause about another operand."""
    ours, theirs = (
        [i for i in a.items() if i not in b.items()] for a, b in ((one, other), (other, one))
    )
    if len(ours) != 1 or len(theirs) != 1 or ours[0][1] != theirs[0][1]:
        return False
    facet, other_facet = (clause[0][0].partition(".")[2] for clause in (ours, theirs))
    return bool(facet) and facet == other_facet


def _divergence(members: Sequence[Cause], space: Space, trials: Trials) -> Divergence:
    def severity(cause: Cause) -> Severity:
        difference = trials.verdict(cause.witness).differences[cause.aspect]
        return severity_of(cause.aspect, difference, cause.needs_edge_input)

    lead = min(members, key=lambda cause: severity(cause) != "silent")
    conditions = [lead.region.requires]
    variants: list[Labels] = []
    for requires in (member.region.requires for member in members):
        if requires not in conditions + variants:
            is_mirror = len(conditions) == 1 and _is_mirror(requires, conditions[0])
            (conditions if is_mirror else variants).append(requires)

    when, unless = wording.when(conditions), wording.unless(lead.region.unless)
    recipe = lead.witness.recipe
    if lead.explored and (recipe.sizes or recipe.elements or recipe.seed != space.seed):
        when = f"{when}, " * bool(when) + "for some sizes or values"
    return Divergence(
        lead.aspect,
        smallest_witness(space, trials, lead),
        severity(lead),
        when or ("almost always" if unless else "always"),
        conditions,
        variants,
        unless,
        lead.explored,
    )
