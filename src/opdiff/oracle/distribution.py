"""Compares many draws of a random result.

Each draw is summed up by several statistics. Draws are independent even where the elements of
one draw are not, so each statistic can take a two-sample Kolmogorov-Smirnov test. The test
allows a small sideways shift, which SciPy's does not: without it a pixel that one side rounds
up and the other down would be a different distribution.
"""

import math

import numpy as np

from opdiff.catalogue.policy import Policy
from opdiff.inputs import dtypes
from opdiff.inputs.dtypes import Data
from opdiff.oracle.elements import Elements
from opdiff.oracle.verdict import Aspect, Difference, Verdict

FALSE_ALARM = 1e-9
"""For one sample. A suite of 100,000 random samples raises a false alarm once in 5,000 runs."""
_SUSPICION = 0.3
MORE_DRAWS = 8
"""A suspicious sample is drawn again, this many times as often."""

_ELEMENTS = 8
_OF_A_DRAW = {
    "the mean": "draws.mean(axis=1)",
    "the standard deviation": "draws.std(axis=1)",
    "the least element": "draws.min(axis=1)",
    "the greatest element": "draws.max(axis=1)",
    "the mean step between neighbours": "abs(np.diff(draws)).mean(axis=1)",
    "the mean weighted by position": "(draws * np.linspace(0, 1, draws.shape[1])).mean(axis=1)",
}
_REPEATS = {"the share of repeated elements": "(np.diff(np.sort(draws)) == 0).mean(axis=1)"}


def compare_draws(elements: Elements, policy: Policy, verdict: Verdict) -> None:
    verdict.judged.add(Aspect.DISTRIBUTION)
    expected, actual = _table(elements.expected), _table(elements.actual)
    count, width = expected.shape
    positions = np.unique(np.linspace(0, width - 1, _ELEMENTS).astype(int))
    statistics = {f"element {at}": f"draws[:, {at}]" for at in positions}
    slack = 2.0 * policy.levels
    if dtype := elements.coarsest:
        slack += 2 * dtypes.epsilon(dtype) * float(abs(expected).max())
    if width > 1:
        statistics |= _OF_A_DRAW | ({} if slack else _REPEATS)

    best = (0.0, "", 0.0, 0.0, 0.0)
    for name, code in statistics.items():
        # Evaluated from text, so that a reproducer shows the very statistic that was tested.
        ours, theirs = (np.sort(eval(code, {"np": np, "draws": d})) for d in (expected, actual))
        for low, high in ((ours, theirs), (theirs, ours)):
            gaps = _share(low, low) - _share(high, low + slack)
            if gaps.max() > best[0]:
                cut = _cut(low[gaps.argmax()] + slack / 2, ours, theirs)
                best = (
                    float(gaps.max()),
                    name,
                    cut,
                    float(_share(ours, cut)),
                    float(_share(theirs, cut)),
                )

    gap, name, cut, in_torch, in_target = best
    if gap > _threshold(FALSE_ALARM, len(statistics), count):
        summary = (
            f"{name} is at most {cut:.4g} in {in_target:.0%} of {count} draws, not {in_torch:.0%}"
        )
        event = f"{statistics[name]} <= {cut!r}"
        verdict.differs(Aspect.DISTRIBUTION, Difference(summary, tolerance=gap / 2, event=event))
    elif gap > _threshold(_SUSPICION, len(statistics), count):
        verdict.needs_more_draws = True


def _table(draws: Data) -> Data:
    return np.nan_to_num(draws.real.reshape(len(draws), -1).astype(float), False, 1e9, 1e9, -1e9)


def _share(ordered: Data, at_most: Data | float) -> Data:
    return np.asarray(np.searchsorted(ordered, at_most, side="right") / len(ordered))


def _cut(at: float, ours: Data, theirs: Data) -> float:
    """A short number that splits the observed values as `at` does."""
    above = [values[values > at] for values in (ours, theirs)]
    following = min((values[0] for values in above if values.size), default=at + 1)
    for digits in range(1, 17):
        cut = float(f"{(at + following) / 2:.{digits}g}")
        if at < cut < following:
            return cut
    return float(at)


def _threshold(chance: float, tests: int, count: int) -> float:
    """The gap that equal distributions exceed with this chance (the DKW bound for two samples)."""
    return math.sqrt(math.log(2 * math.e * tests / chance) / count)
