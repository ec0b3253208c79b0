"""Separates what a target does not offer from what it gets wrong."""

from collections import Counter
from collections.abc import Mapping

from opdiff.errors import CaseError
from opdiff.inputs.choices import Sample
from opdiff.language.text import Condition, Phase
from opdiff.oracle.refusals import is_refusal
from opdiff.oracle.verdict import Aspect, Note, Verdict
from opdiff.programs.views import VIEWED
from opdiff.record.finding import Severity
from opdiff.record.health import REJECTED
from opdiff.search.cause import Cause
from opdiff.search.divergence import Divergence
from opdiff.search.grouping import group
from opdiff.search.region import as_options
from opdiff.search.search import Search
from opdiff.search.space import Space
from opdiff.search.trials import Trials
from opdiff.workers.outcomes import Outcome, Raised, Returned
from opdiff.workers.runtime.placement import FELL_BACK


def divergences(search: Search) -> list[Divergence]:
    """The search's causes that are findings, each with its smallest witness."""
    causes = [cause for cause in search.causes if not _is_limit(search, cause)]
    return group(causes, search.space, search.trials)


def as_drawn(aspect: Aspect, witness: Sample, severity: Severity, phase: Phase) -> Divergence:
    """A divergence that is too costly to reduce: its condition is all that is unusual in it."""
    options = {name: [label] for name, label in witness.recipe.choices.items()}
    return Divergence(aspect, witness, severity, Condition([options], phase=phase))


def plainest_verdict(trials: Trials, space: Space) -> Verdict:
    verdict = trials.verdict(space.plainest)
    if not isinstance(verdict.expected, Returned):
        raise CaseError(f"torch rejects the plainest sample: {verdict.expected}")
    viewed = verdict.expected.output.at([VIEWED])
    if viewed and viewed.form == "object":
        raise CaseError("the view fails on torch's result for the plainest sample")
    return verdict


def compared(search: Search, dtypes: Mapping[str, bool] = {}) -> int:
    """`dtypes` says which have a kernel, where the search has not found that out itself."""
    name = main_dtype_choice(search.space)
    limits = [cause for cause in search.causes if _is_limit(search, cause)]
    return sum(
        isinstance(verdict.expected, Returned)
        and verdict.actual is not None
        and Note.INCONCLUSIVE not in verdict.notes
        and not _is_refused(sample, verdict, limits)
        and dtypes.get(sample.choices.get(name, "").removeprefix("is "), True)
        for sample, verdict in search.trials.verdicts.items()
    )


def gradients_compared(backward: Trials) -> int:
    verdicts = backward.verdicts.values()
    return sum(Aspect.VALUE in v.judged and Note.INCONCLUSIVE not in v.notes for v in verdicts)


def is_refused(search: Search, sample: Sample, verdict: Verdict) -> bool:
    return _is_refused(sample, verdict, [c for c in search.causes if _is_limit(search, c)])


def places(search: Search) -> dict[str, int]:
    """On an accelerator: how many samples were computed where."""
    outcomes = [verdict.actual for verdict in search.trials.verdicts.values()]
    counts = Counter(o.place for o in outcomes if isinstance(o, Returned) and o.place)
    counts.update("cpu" for o in outcomes if isinstance(o, Raised) and o.error == FELL_BACK)
    return dict(counts)


def dtype_table(search: Search) -> dict[str, bool]:
    """For each dtype of the main operand that torch takes, whether the target ever took it."""
    name = main_dtype_choice(search.space)
    limits = [cause for cause in search.causes if _is_limit(search, cause)]
    table: dict[str, bool] = {}
    for sample, verdict in search.trials.verdicts.items():
        dtype = sample.choices.get(name, "").removeprefix("is ")
        if dtype in ("", "left out") or not isinstance(verdict.expected, Returned):
            continue
        if _is_refused(sample, verdict, limits):
            table.setdefault(dtype, False)
        elif isinstance(verdict.actual, Returned) and sample.is_ordinary:
            table[dtype] = True
    return table


def other_gaps(search: Search) -> list[Condition]:
    """The conditions without a kernel that the dtype table does not show."""
    return gaps(search, {main_dtype_choice(search.space)})


def gaps(search: Search, unless_only: set[str] | None = None) -> list[Condition]:
    found: list[Condition] = []
    for requires in (c.region.requires for c in search.causes if _is_limit(search, c)):
        gap = Condition([as_options(requires)], phase=search.trials.phase, circumstance="mostly")
        if set(requires) != unless_only and gap not in found:
            found.append(gap)
    return found


def note_counts(search: Search) -> dict[str, int]:
    verdicts = search.trials.verdicts.values()
    counts = Counter(note.value for verdict in verdicts for note in verdict.notes)
    counts[REJECTED] = sum(
        not sample.is_invalid and _rejects(verdict.expected)
        for sample, verdict in search.trials.verdicts.items()
    )
    counts["the search stopped adding findings of one kind"] = len(search.cut_short)
    return {note: count for note, count in sorted(counts.items()) if count}


def _rejects(expected: Outcome) -> bool:
    """Asking torch for a dtype that it lacks is how its dtypes are found, not a case's fault."""
    return not isinstance(expected, Returned) and not (
        isinstance(expected, Raised) and is_refusal("torch", expected)
    )


def _is_limit(search: Search, cause: Cause) -> bool:
    """A missing kernel, or an error that takes nothing but another dtype of the main operand."""
    if cause.aspect is not Aspect.RAISES:
        return cause.aspect is Aspect.REFUSED
    name = main_dtype_choice(search.space)
    departures = cause.witness.recipe.choices.keys()
    if name not in departures or {name} not in (departures, cause.region.requires.keys()):
        return False
    # A `dtype=` argument that fails for every dtype is a missing parameter instead.
    return "." in name or any(
        isinstance(verdict.actual, Returned) and name in sample.recipe.choices
        for sample, verdict in search.trials.verdicts.items()
    )


def _is_refused(sample: Sample, verdict: Verdict, limits: list[Cause]) -> bool:
    return Aspect.REFUSED in verdict.differences or (
        Aspect.RAISES in verdict.differences
        and any(limit.explains(Aspect.RAISES, sample) for limit in limits)
    )


def main_dtype_choice(space: Space) -> str:
    offered = space.plainest.offered.values()
    return next((choice.name for choice in offered if choice.role == "dtype"), "")
