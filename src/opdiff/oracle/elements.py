"""Compares two arrays of one shape, element by element. docs/verdicts.md gives the rule."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from opdiff.catalogue.policy import Policy
from opdiff.inputs import dtypes
from opdiff.inputs.dtypes import Data
from opdiff.language.text import text
from opdiff.oracle.precise import Precise
from opdiff.oracle.verdict import Aspect, Difference, Note, Path, Verdict

K = 16
K_HALF = 4
"""For 16-bit floats, where 16 epsilons would be 2% to 12% of the value."""
_HALF = 1e-4
"""An epsilon above this is that of a 16-bit float."""
_FEW_ULP = 2
_GROSS = 0.01
_MARGIN = 1.5
_LAST_DIGITS = 1e-5
_TAIL = 1e-8
_SINGLE_PRECISION = 1e-4
_NEGLIGIBLE = {"float16": 1e-2, "bfloat16": 5e-2}
"""Of the largest element. For wider dtypes it is 5e-4, the rounding of TF32, which models bear."""


@dataclass(frozen=True)
class Elements:
    """torch's and the target's data at one place of the result."""

    path: Path
    expected: Data
    actual: Data
    dtypes: tuple[str, str]

    @property
    def coarsest(self) -> str | None:
        inexact = [dtype for dtype in self.dtypes if dtypes.is_inexact(dtype)]
        return max(inexact, key=dtypes.epsilon, default=None)


def compare_elements(
    elements: Elements, policy: Policy, precise: Precise, verdict: Verdict
) -> None:
    verdict.judged |= {Aspect.VALUE, Aspect.ACCURACY, Aspect.NONFINITE}
    expected, actual = elements.expected, elements.actual
    if expected.dtype == actual.dtype and expected.tobytes() == actual.tobytes():
        return
    with np.errstate(all="ignore"):
        if dtype := elements.coarsest:
            _compare_floats(elements, dtype, policy, precise, verdict)
        else:
            _compare_integers(elements, policy, precise, verdict)


def _compare_integers(
    elements: Elements, policy: Policy, precise: Precise, verdict: Verdict
) -> None:
    # As Python integers, which cannot overflow.
    expected, actual = elements.expected.astype(object), elements.actual.astype(object)
    gaps = np.asarray(abs(actual - expected), dtype=float)
    wrong = np.asarray(gaps > policy.levels)
    wrapped = np.zeros(gaps.shape, bool)
    if wrong.any() and not policy.exact and elements.expected.dtype.kind in "iu":
        true = precise.without_integers(elements.path)
        if true is not None and true.shape == gaps.shape:
            wrapped = np.asarray(abs(true - elements.expected) >= 1)
            # Signed overflow is undefined, so torch's result is no more right than any other.
            limits = np.iinfo(elements.expected.dtype)
            undefined = wrong & (abs(true) > 1.000001 * (limits.max + 1)) & (limits.min < 0)
            if undefined.any():
                verdict.notes.add(Note.OVERFLOW)
            wrong &= ~undefined
    if wrong.any():
        allowed = np.full(gaps.shape, float(policy.levels))
        worst = _worst(elements, wrong, np.where(wrapped, 0.0, gaps), allowed)
        verdict.differs(Aspect.VALUE, replace(worst, in_domain=not wrapped[worst.index]))
    elif gaps.any() and policy.levels:
        verdict.notes.add(Note.ROUNDING)


def _compare_floats(
    elements: Elements, dtype: str, policy: Policy, precise: Precise, verdict: Verdict
) -> None:
    wide = np.result_type(elements.expected, elements.actual, np.float64)
    expected, actual = elements.expected.astype(wide), elements.actual.astype(wide)
    both_finite = np.isfinite(expected) & np.isfinite(actual)
    differing = ~_equal(expected, actual)
    if (
        (expected == 0) & (actual == 0) & (np.signbit(expected.real) ^ np.signbit(actual.real))
    ).any():
        verdict.notes.add(Note.ZERO_SIGN)
    if not differing.any():
        return

    gaps = abs(actual - expected)
    allowed = np.zeros(expected.shape)
    if not (policy.exact and elements.dtypes[0] == elements.dtypes[1]):
        close = gaps <= _FEW_ULP * dtypes.epsilon(dtype) * abs(expected) + dtypes.negligible(dtype)
        differing &= ~(close & both_finite)
        # Such as softmax's far entries. A result that is small because its input is, is no tail.
        tail = differing & (np.maximum(abs(expected), abs(actual)) < _TAIL)
        if tail.any():
            tail &= np.maximum(abs(expected), abs(actual)) < _TAIL * precise.least_input
            verdict.notes |= {Note.TAIL} if tail.any() else set()
            differing &= ~tail
        if differing.any():
            excused, allowed = _rounding_explains(
                expected, actual, differing, dtype, elements.path, policy, precise, verdict
            )
            differing &= ~excused
    if not differing.any():
        verdict.notes.add(Note.ROUNDING)
        return

    if (wrong := differing & ~both_finite).any():
        # A finite answer lost matters more than how torch's NaN or infinity is spelt.
        verdict.differs(
            Aspect.NONFINITE, _worst(elements, wrong, 1.0 + np.isfinite(expected), allowed)
        )
    if (wrong := differing & both_finite).any():
        # Against the typical element too, or any error near a zero crossing would be gross.
        typical = max(float(np.median(abs(expected[np.isfinite(expected)]))), policy.scale)
        relative = gaps / np.maximum(np.maximum(abs(expected), typical), dtypes.negligible(dtype))
        gross = wrong & (relative > _GROSS)
        largest = max(float(abs(expected[np.isfinite(expected)]).max()), dtypes.negligible(dtype))
        size = min(float(gaps[wrong].max()) / largest, 1.0)
        sized: dict[str, Any] = {"size": size, "negligible": size < _NEGLIGIBLE.get(dtype, 5e-4)}
        if gross.any():
            worst = _worst(elements, gross, relative, allowed)
            verdict.differs(Aspect.VALUE, replace(worst, **sized))
        else:
            worst = _worst(elements, wrong, gaps / np.maximum(allowed, 1e-320), allowed)
            marginal = bool(gaps[worst.index] < _MARGIN * worst.tolerance) or (
                dtype in ("float32", "complex64")
                and bool((gaps < _LAST_DIGITS * abs(expected))[wrong].all())
            )
            verdict.differs(Aspect.ACCURACY, replace(worst, marginal=marginal, **sized))


def _rounding_explains(
    expected: Data,
    actual: Data,
    differing: Data,
    dtype: str,
    path: Path,
    policy: Policy,
    precise: Precise,
    verdict: Verdict,
) -> tuple[Data, Data]:
    """Which elements lie within the envelope around the float64 result, and its width."""
    epsilon = dtypes.epsilon(dtype)
    factor = K_HALF if epsilon > _HALF else K
    true = precise.result(path)
    known = true is not None and true.shape == expected.shape
    true = true if true is not None and known else expected
    error, torch_error = abs(actual - true), abs(expected - true)

    # Leaving out torch's last digits keeps the width the same on every instruction set.
    torch_excess = np.nan_to_num(torch_error - _FEW_ULP * epsilon * abs(true), posinf=0.0)
    largest = abs(true[np.isfinite(true)]).max(initial=0.0) if policy.shared_scale else 0.0
    scale = max(largest, policy.scale)
    allowed = factor * (
        epsilon * np.maximum(abs(true), scale)
        + dtypes.negligible(dtype)
        + np.maximum(torch_excess, 0.0)
    )
    allowed = np.nan_to_num(allowed, nan=0.0, posinf=0.0)
    beyond = differing & np.isfinite(error) & (error > allowed)
    if known and beyond.any():
        needed = np.where(beyond, (error - allowed) / factor, 0.0)
        allowed = allowed + factor * precise.sensitivity(path, epsilon, needed)

    excused = (error <= allowed) | _equal(actual, true)
    overflows = np.isinf(actual) & (np.sign(actual.real) == np.sign(true.real))
    excused |= overflows & np.isfinite(true) & (abs(true) + allowed > dtypes.largest(dtype))
    closer = excused & ~(torch_error <= np.maximum(factor * epsilon * abs(true), 2 * error))
    if (differing & closer).any():
        verdict.notes.add(Note.CLOSER)

    # Where torch itself overflowed on the way to a finite result, it is no witness.
    torch_broke = ~np.isfinite(expected) & (abs(true) < dtypes.largest(dtype))
    torch_broke |= precise.overflowed_early(path, expected, actual)
    if precise.is_at_its_limit:
        torch_broke |= np.isnan(expected)
    too_wide = excused & (allowed >= np.maximum(abs(true), abs(expected).mean()))
    if (differing & ~closer & (torch_broke | too_wide)).any():
        verdict.notes.add(Note.INCONCLUSIVE)
    return np.asarray(excused | torch_broke), np.asarray(allowed)


def _equal(one: Data, other: Data) -> Data:
    if np.iscomplexobj(one) or np.iscomplexobj(other):
        # Libraries do not agree on which part of an undefined complex result is NaN.
        return np.asarray((one == other) | (~np.isfinite(one) & ~np.isfinite(other)))
    return np.asarray((one == other) | (np.isnan(one) & np.isnan(other)))


def _worst(elements: Elements, wrong: Data, badness: Any, allowed: Data) -> Difference:
    flat = np.argmax(np.where(wrong, badness, -1.0))
    index = tuple(int(at) for at in np.unravel_index(flat, elements.expected.shape))
    expected, actual = elements.expected[index], elements.actual[index]
    template = "{a}, not {b} at [{raw}]" if elements.expected.size > 1 else "{a}, not {b}"
    return Difference(
        text(template, a=actual, b=expected, raw=", ".join(map(str, index))),
        elements.path,
        index,
        tolerance=float(allowed[index]),
        single_precision=elements.dtypes[0] in ("float64", "complex128")
        and abs(actual - expected) < _SINGLE_PRECISION * abs(expected),
        in_domain=bool(np.isfinite(expected)),
    )
