"""Gathers the causes that look like one fault into one divergence.

One fault seldom fits one condition: a remainder that fails for large quotients shows for a
large dividend, for a small divisor, and for milder mixes of the two in float16.
"""

from collections.abc import Sequence

from opdiff.language.text import Circumstance, Condition
from opdiff.language.translator import english
from opdiff.oracle.verdict import NUMERIC, Aspect
from opdiff.record.finding import Severity
from opdiff.search.cause import Cause
from opdiff.search.divergence import Divergence, kind_of, severity_of
from opdiff.search.reduction import smallest_witness, symptom
from opdiff.search.region import Labels, as_options
from opdiff.search.space import Space
from opdiff.search.trials import Trials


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
    if (cause.aspect is Aspect.KINK) != (first.aspect is Aspect.KINK):
        return False
    if cause.witness.extras != first.witness.extras:
        return False
    ours, theirs = cause.region.requires, first.region.requires
    if ours == theirs:
        return True
    graver = (_severity(first, trials), _severity(cause, trials)) == ("edge", "silent")
    grosser = (first.aspect, cause.aspect) == (Aspect.ACCURACY, Aspect.VALUE)
    # What only the nightly profile finds must not change what the `ci` profile reports.
    if graver or grosser or cause.explored != first.explored:
        return False
    if _is_mirror(ours, theirs) or cause.aspect is Aspect.KINK:
        return True
    if cause.witness.call.manner.by_position or cause.witness.call.manner.by_keyword:
        return True
    if cause.aspect in (Aspect.RAISES, Aspect.ACCEPTS):
        return len({symptom(trials, c.aspect, c.witness) for c in (cause, first)}) == 1
    summaries = {
        english(trials.verdict(c.witness).differences[c.aspect].summary) for c in (cause, first)
    }
    if cause.aspect in (Aspect.DTYPE, Aspect.STRUCTURE) and len(summaries) == 1:
        return True

    changed = cause.witness.recipe.choices.keys() & first.witness.recipe.choices.keys()
    overlapping = [
        name
        for name, choice in cause.choices.items()
        if choice.role != "dtype" and set(ours[name]) & set(theirs.get(name, ()))
    ]
    of_magnitude = cause.aspect in NUMERIC and any(name.endswith(".values") for name in changed)
    # Another value of an argument is often another code path, and so another fault.
    if any(
        choice.role == "argument" and name in theirs and name not in overlapping
        for name, choice in cause.choices.items()
    ):
        return False
    return (
        ours.keys() == theirs.keys()
        or (len(overlapping) > 1 and not changed.isdisjoint(overlapping))
        or (of_magnitude and len(ours) > 1)
    )


def _severity(cause: Cause, trials: Trials) -> Severity:
    difference = trials.verdict(cause.witness).differences[cause.aspect]
    return severity_of(cause.aspect, difference, cause.needs_edge_input)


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
    def complexity(cause: Cause) -> tuple[int, int]:
        # A dtype is often a proxy: a bool divisor fails because it holds zeros.
        roles = [cause.witness.offered[name].role for name in cause.witness.recipe.choices]
        return len(roles), roles.count("dtype")

    def mildness(cause: Cause) -> tuple[bool, bool]:
        return _severity(cause, trials) != "silent", cause.aspect is Aspect.ACCURACY

    lead = min(members, key=lambda cause: (mildness(cause), complexity(cause)))
    conditions = [lead.region.requires]
    variants: list[Labels] = []
    for requires in (member.region.requires for member in members):
        if requires not in conditions + variants:
            is_mirror = len(conditions) == 1 and _is_mirror(requires, conditions[0])
            (conditions if is_mirror else variants).append(requires)

    recipe, unless = lead.witness.recipe, as_options(lead.region.unless)
    circumstance: Circumstance = "mostly" if unless and not conditions[0] else ""
    if lead.explored and (recipe.sizes or recipe.elements or recipe.seed != space.seed):
        circumstance = "some sizes"
    if lead.aspect is Aspect.KINK:
        circumstance = "kink"
    return Divergence(
        lead.aspect,
        smallest_witness(space, trials, lead),
        _severity(lead, trials),
        Condition([*map(as_options, conditions)], unless, trials.phase, circumstance),
        [*map(as_options, variants)],
        lead.explored,
    )
