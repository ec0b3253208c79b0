"""Finds the inputs on which a target reads stray memory, by running them over other bytes."""

from collections.abc import Collection, Iterable

import numpy as np

from opdiff.check.checking import Check
from opdiff.check.corpus import Input
from opdiff.inputs.choices import Sample
from opdiff.oracle.verdict import Verdict
from opdiff.record.outcomes import ANY, differs
from opdiff.workers.outcomes import Output, Returned
from opdiff.workers.pool import WorkerPool

_ROUNDING = 1e-2
"""Some kernels' last digits vary by themselves, and bfloat16 has few."""


def allow_what_varies(
    check: Check, pool: WorkerPool, is_suspect: bool, among: Collection[Input]
) -> list[Input]:
    """Gives the inputs that vary. One whose outcome has just changed stays as it was seen.

    Ordinary inputs that agree are tried only in a pair that is suspect, or becomes so.
    """
    policy_of = check.bench.forward.reference.case.policy_of
    every = [
        item
        for item, outcome in check.seen.items()
        if item in among
        and item.phase != "initial"
        and outcome != "hang"
        and not policy_of(item.sample.call).is_random
    ]
    likely = [item for item in every if item.risk or differs(check.seen[item])]
    is_suspect = is_suspect or bool(check.flukes) or "crash" in check.seen.values()
    varying: dict[Input, None] = {}
    for worker in pool.others() if likely or is_suspect else ():
        bench = check.bench.moved_to(worker)
        for item, outcome in bench.outcomes(every if is_suspect or varying else likely):
            if item in check.changed:
                continue
            check.allowed[item.key].add(outcome)
            is_wrong = differs(outcome) or differs(check.seen[item])
            if is_wrong and not _are_alike(check.bench.verdict(item), bench.verdict(item)):
                varying[item] = None
        if not (is_suspect or varying):
            break
    for item in check.seen.keys() - check.changed:
        if item in varying or resembles(varying, item.sample, item.phase):
            check.allowed[item.key] = {ANY}
    return list(varying)


def resembles(varying: Iterable[Input], sample: Sample, phase: str) -> bool:
    """Whether it has all the options of an unusual input that varies: luck may have spared it."""
    return any(
        other.phase == phase
        and not sample.models
        and not other.sample.is_ordinary
        and other.sample.recipe.choices.items() <= sample.choices.items()
        for other in varying
    )


def _are_alike(one: Verdict | None, other: Verdict | None) -> bool:
    ours, theirs = (verdict.actual if verdict else None for verdict in (one, other))
    if isinstance(ours, Returned) and isinstance(theirs, Returned):
        return _are_close(ours.output, theirs.output)
    return type(ours) is type(theirs) or ours is None or theirs is None


def _are_close(one: Output, other: Output) -> bool:
    if one.items is not None and other.items is not None:
        keys = one.items.keys()
        return keys == other.items.keys() and all(
            _are_close(one.items[k], other.items[k]) for k in keys
        )
    if one.data is None or other.data is None:
        return one.form == other.form
    if one.data.shape != other.data.shape:
        return False
    ours, theirs = one.data.astype(complex), other.data.astype(complex)
    sizes = abs(ours[np.isfinite(ours)])
    with np.errstate(all="ignore"):
        slack = _ROUNDING * np.median(sizes) if sizes.size else 0
        return bool(np.isclose(ours, theirs, _ROUNDING, slack, equal_nan=True).all())
