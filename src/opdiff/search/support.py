"""Separates what a target does not offer from what it gets wrong."""

from collections import Counter

from opdiff.inputs.choices import Sample
from opdiff.oracle.refusals import is_refusal
from opdiff.oracle.verdict import Aspect, Note, Verdict
from opdiff.record.health import REJECTED
from opdiff.record.model import Phase, Severity
from opdiff.search import wording
from opdiff.search.cause import Cause
from opdiff.search.divergence import Divergence
from opdiff.search.grouping import group
from opdiff.search.search import Search
from opdiff.workers.outcomes import Outcome, Raised, Returned
from opdiff.workers.runtime.placement import FELL_BACK


def divergences(search: Search) -> list[Divergence]:
    """The search's causes that are findings, each with its smallest witness."""
    causes = [cause for cause in search.causes if not _is_limit(search, cause)]
    return group(causes, search.space, search.trials)


def as_drawn(aspect: Aspect, witness: Sample, severity: Severity, phase: Phase) -> Divergence:
    """A divergence that is too costly to reduce: its condition is all that is unusual in it."""
    condition = {name: (label,) for name, label in witness.recipe.choices.items()}
    when = wording.in_phase(wording.when([condition]) or "always", aspect, phase)
    return Divergence(aspect, witness, severity, when, [condition], phase=phase)


def compared(search: Search) -> int:
    limits = [cause for cause in search.causes if _is_limit(search, cause)]
    return sum(
        isinstance(verdict.expected, Returned)
        and verdict.actual is not None
        and Note.INCONCLUSIVE not in verdict.notes
        and not _is_refused(sample, verdict, limits)
        for sample, verdict in search.trials.verdicts.items()
    )


def places(search: Search) -> dict[str, int]:
    """On an accelerator: how many samples were computed where."""
    outcomes = [verdict.actual for verdict in search.trials.verdicts.values()]
    counts = Counter(o.place for o in outcomes if isinstance(o, Returned) and o.place)
    counts.update("cpu" for o in outcomes if isinstance(o, Raised) and o.error == FELL_BACK)
    return dict(counts)


def dtype_table(search: Search) -> dict[str, bool]:
    """For each dtype of the main operand that torch takes, whether the target ever took it."""
    name = _main_dtype_choice(search)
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


def other_limits(search: Search) -> list[str]:
    """The conditions without a kernel that the dtype table does not show."""
    return limits(search, {_main_dtype_choice(search)})


def limits(search: Search, unless_only: set[str] | None = None) -> list[str]:
    conditions = (c.region.requires for c in search.causes if _is_limit(search, c))
    texts = (wording.when([c]) or "almost always" for c in conditions if set(c) != unless_only)
    return list(dict.fromkeys(texts))


def note_counts(search: Search) -> dict[str, int]:
    verdicts = search.trials.verdicts.values()
    counts = Counter(note.value for verdict in verdicts for note in verdict.notes)
    counts[REJECTED] = sum(
        not sample.is_invalid and _rejects(verdict.expected)
        for sample, verdict in search.trials.verdicts.items()
    )
    for aspect in search.cut_short:
        counts[f"the search stopped adding {aspect.value} findings"] = 1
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
    name = _main_dtype_choice(search)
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


def _main_dtype_choice(search: Search) -> str:
    offered = search.space.plainest.offered.values()
    return next((choice.name for choice in offered if choice.role == "dtype"), "")
