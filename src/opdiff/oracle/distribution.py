"""Compares many draws of a random result.

Each draw is summed up by several statistics. Draws are independent even where the elements of
one draw are not, so each statistic can take a two-sample Kolmogorov-Smirnov test. The test
allows a small sideways shift, which SciPy's does not: without it a pixel that one side rounds
up and the other down would be a different distribution.
"""

import math
from dataclasses import dataclass

import numpy as np

from opdiff.catalogue.policy import Policy
from opdiff.inputs import dtypes
from opdiff.inputs.dtypes import Data
from opdiff.language.text import Text, text
from opdiff.oracle.elements import Elements
from opdiff.oracle.verdict import Aspect, Difference, Verdict

FALSE_ALARM = 1e-9
"""For one array and one number of draws."""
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


@dataclass(frozen=True)
class _Test:
    name: Text
    code: str
    """Evaluated as text, so that a reproducer shows the very statistic that was tested."""
    rivals: int
    """How many tests share this one's half of the chance of a false alarm."""


_OF_A_SCALAR = [
    _Test(Text("an element"), "draws[:, 0]", 1),
    _Test(Text("a magnitude"), "abs(draws[:, 0])", 1),
]


def compare_draws(elements: Elements, policy: Policy, verdict: Verdict) -> None:
    verdict.judged.add(Aspect.DISTRIBUTION)
    expected, actual = _table(elements.expected), _table(elements.actual)
    count = len(expected)
    slack = 2.0 * policy.levels
    if dtype := elements.coarsest:
        # A float64 value that went through float32 is not another distribution.
        epsilon = max(dtypes.epsilon(dtype), dtypes.epsilon("float32"))
        slack += 2 * epsilon * float(abs(expected).max())

    widest = 0.0
    is_scalar = policy.pooled and expected.shape[1] == 1
    for test in _OF_A_SCALAR if is_scalar else _tests(expected, actual, slack):
        ours, theirs = (
            np.sort(eval(test.code, {"np": np, "draws": d})) for d in (expected, actual)
        )
        gap, at = max(_gap(ours, theirs, slack), _gap(theirs, ours, slack))
        if gap > max(widest, _threshold(FALSE_ALARM, test.rivals, count)):
            widest, cut = gap, _cut(at, ours, theirs)
            actual_share, share = (f"{100 * _share(side, cut):.0f}" for side in (theirs, ours))
            template = "{a} is at most {name} in {n}% of {raw} draws, not {m}%"
            summary = text(
                template, a=test.name, name=f"{cut:.4g}", n=actual_share, raw=count, m=share
            )
            event = f"{test.code} <= {cut!r}"
            difference = Difference(summary, elements.path, tolerance=gap / 2, event=event)
            verdict.differences[Aspect.DISTRIBUTION] = difference
        verdict.needs_more_draws |= gap > _threshold(_SUSPICION, test.rivals, count)
    verdict.needs_more_draws &= not (widest or policy.pooled)


def _tests(expected: Data, actual: Data, slack: float) -> list[_Test]:
    """The elements that look most different, paid for as if all had been tested, and summaries."""
    width = expected.shape[1]
    ours, theirs = np.sort(expected, axis=0), np.sort(actual, axis=0)
    apart = (abs(ours - theirs) - slack).mean(axis=0) / (ours.std(axis=0) + 1e-9)
    positions = sorted(np.argsort(-apart, kind="stable")[:_ELEMENTS])
    tests = [_Test(text("element {n}", n=at), f"draws[:, {at}]", width) for at in positions]
    summaries = _OF_A_DRAW | ({} if slack else _REPEATS) if width > 1 else {}
    return [_Test(Text(name), code, len(summaries)) for name, code in summaries.items()] + tests


def _gap(low: Data, high: Data, slack: float) -> tuple[float, float]:
    """By how much more often `low` lies below some value than `high` does, and that value."""
    gaps = _share(low, low) - _share(high, low + slack)
    return float(gaps.max()), float(low[gaps.argmax()] + slack / 2)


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
    return math.sqrt(math.log(4 * math.e * tests / chance) / count)
