"""Whether an error is more than rounding, by the suite's oracle."""

from collections.abc import Sequence

import numpy as np

from opdiff.catalogue.policy import Policy
from opdiff.inputs import dtypes
from opdiff.inputs.values import Call
from opdiff.oracle.elements import Elements, K, compare_elements
from opdiff.oracle.precise import Precise
from opdiff.oracle.verdict import Aspect, Verdict
from opdiff.workers.outcomes import Raised

LONG_SUM = 128
"""Epsilons of the largest element: the usual rounding of a sum of 16,000 terms."""
ROUNDING = LONG_SUM * dtypes.epsilon("float32")
_NEGLIGIBLE = 5e-4
"""A gradient or an update passes through many sums, so it must be off by what could matter."""
_SYSTEMATIC = 0.5
"""The share of the error's energy that one common factor explains."""
_NO_RERUN = Raised("NotRun", "a module is not run again in float64")


def judge(
    worst: tuple[float, float],
    gap: float,
    sums: Sequence[float],
    dtype: str,
    phase: str,
    scale: float,
) -> tuple[bool, float, str]:
    """Whether it differs, its size and its kind. `sums` are error·value, value² and error²."""
    is_half = dtypes.epsilon(dtype) > dtypes.epsilon("float32")
    dtype = dtype if is_half else "float32"
    widened = scale * (1 if is_half else LONG_SUM / K)
    policy = Policy("module", "Each element has the rounding of a long sum.", scale=widened)
    expected, actual = (np.array([side]) for side in worst)
    verdict = Verdict(_NO_RERUN, None)
    elements = Elements((), expected, actual, (dtype, dtype))
    compare_elements(elements, policy, Precise(Call(), lambda call: _NO_RERUN), verdict)
    if Aspect.NONFINITE in verdict.differences:
        return True, 1.0, "nonfinite"
    size = min(gap / scale, 1.0) if scale else 1.0
    if phase != "forward":
        return bool(verdict.differences) and size > _NEGLIGIBLE, size, "value"
    if verdict.differences:
        return True, size, "value"
    # Rounding has no direction. A wrong epsilon scales every element the same way.
    along, energy, error = sums
    is_large = energy > 0 and abs(along) / energy > K * dtypes.epsilon(dtype)
    is_scaled = is_large and along**2 > _SYSTEMATIC * energy * error and energy > 8 * scale**2
    return is_scaled, size, "systematic"
