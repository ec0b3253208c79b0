"""torch in float64: the true result of a call, and how far rounding the inputs moves it."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from opdiff.inputs import dtypes, stream
from opdiff.inputs.dtypes import Data
from opdiff.inputs.values import Array, Call, DType, Tensor
from opdiff.oracle.verdict import Path
from opdiff.workers.outcomes import Outcome, Returned

_DIRECTIONS = 5
_PATTERNS = 3
"""The first directions are patterns, and the others random."""
_FAR = 1000
"""No further direction moves an element this many times as much as the patterns did."""
_NEAR_OVERFLOW = 1e300
_BRINK = 1e-3
"""Just over ln(2) / 710, the share of its input by which `exp(x) / 2` overflows too early."""
_SAME_GROWTH = 0.01
"""Over two such shares, even `exp(x * x)` grows by the same factor to within 0.2%."""
# A step of float64's own epsilon would drown in the rounding of the run that measures it.
_LEAST_STEP = 2.0**-36


class Precise:
    """Runs lazily, since most samples agree within a few units in the last place."""

    def __init__(self, call: Call, run_in_float64: Callable[[Call], Outcome]) -> None:
        self._call = call
        self._run = run_in_float64
        self._outcomes: dict[tuple[int, float], Outcome] = {}

    def result(self, path: Path) -> Data | None:
        return self._at(path, 0, 0.0)

    @property
    def is_at_its_limit(self) -> bool:
        """The input is so large that float64 has no room left to be more right than torch."""
        sizes = [
            abs(data[np.isfinite(data)]) for data in self._call.arrays() if data.dtype.kind in "fc"
        ]
        return any(float(size.max(initial=0)) > _NEAR_OVERFLOW for size in sizes)

    def overflowed_early(self, path: Path, expected: Data, actual: Data) -> Data:
        """Where torch's infinity lies so close to the brink that the finite `actual` may be right.

        No wider dtype can decide it. torch's vector code for sinh overflows there, but not its
        scalar code, so the answer depends on the processor.
        """
        size = abs(actual)
        doubtful = np.isinf(expected) & (size > _NEAR_OVERFLOW) & (size < dtypes.largest("float64"))
        if not doubtful.any():
            return np.asarray(doubtful)
        near, far = (self._at(path, 0, -steps * _BRINK) for steps in (1, 2))
        if near is None or far is None or not near.shape == far.shape == expected.shape:
            return np.zeros(expected.shape, bool)
        # Scaled down, since a complex division this close to the brink overflows on the way.
        far, near, actual = (data / _NEAR_OVERFLOW for data in (far, near, actual))
        return np.asarray(doubtful & (abs(actual / near / (near / far) - 1) < _SAME_GROWTH))

    @cached_property
    def least_input(self) -> float:
        """The smallest magnitude among the inputs, zero aside, and at most 1."""
        numbers = np.array([leaf for leaf in self._call.leaves() if isinstance(leaf, float)])
        sizes = [abs(data) for data in (*self._call.arrays(), numbers) if data.dtype.kind in "fc"]
        return min(float(size[size > 0].min(initial=1.0)) for size in sizes)

    def without_integers(self, path: Path) -> Data | None:
        """The result if integer operands were floats. None if torch needs them as integers."""
        return _data_at(self._as_floats, path)

    @cached_property
    def _as_floats(self) -> Outcome:
        def convert(value: Any) -> Any:
            if isinstance(value, Tensor) and value.dtype in dtypes.INTEGERS:
                return Tensor(value.data.astype("float64"), "float64")
            if isinstance(value, DType) and value.name in dtypes.INTEGERS:
                return DType("float64")
            return value

        return self._run(self._call.map(convert))

    def sensitivity(self, path: Path, epsilon: float, needed: Data) -> Data:
        """How much each element moves when the inputs move by one relative `epsilon`.

        It stops once no element can still be helped to reach `needed`, which saves most runs.
        """
        true = self.result(path)
        assert true is not None
        step = max(epsilon, _LEAST_STEP)

        def shift(direction: int, sign: int) -> Data:
            moved = self._at(path, direction, sign * step)
            if moved is None or moved.shape != true.shape:
                return np.zeros(true.shape)
            return np.asarray(np.nan_to_num(abs(moved - true), posinf=0.0) * (epsilon / step))

        largest = np.zeros(true.shape)
        for direction in range(_DIRECTIONS):
            lacking = needed > largest
            far_off = direction >= _PATTERNS and (needed[lacking] > _FAR * largest[lacking]).all()
            if far_off or not lacking.any():
                break
            up = shift(direction, 1)
            if (_FAR * up >= needed)[lacking].any():
                # At a jump, as of `round` at 2.5, only one side jumps. The smaller shift is the
                # slope, so a jump never widens the envelope.
                largest = np.maximum(largest, np.minimum(up, shift(direction, -1)))
        return largest

    def _at(self, path: Path, direction: int, step: float) -> Data | None:
        if (direction, step) not in self._outcomes:
            self._outcomes[direction, step] = self._run(widened(self._call, direction, step))
        return _data_at(self._outcomes[direction, step], path)


def _data_at(outcome: Outcome, path: Path) -> Data | None:
    output = outcome.output.at(path) if isinstance(outcome, Returned) else None
    if output is None or output.data is None:
        return None
    return output.data.astype("int8") if output.data.dtype == bool else output.data


def widened(call: Call, direction: int = 0, step: float = 0.0) -> Call:
    """The call in float64, with its inexact numbers moved by a relative `step`."""
    position = 0

    def moved(data: Data) -> Data:
        nonlocal position
        position += 1
        wide = data.astype(np.result_type(data.dtype, np.float64))
        signs: Any
        if direction < 2:
            # All one way, then arguments opposed: one of these moves any sum or difference.
            signs = (-1.0) ** (direction * position)
        elif direction == 2:
            # A chequerboard: by chance a short slice moves as a whole, which a variance ignores.
            signs = 1.0 - 2 * (sum(np.indices(data.shape, sparse=True)) % 2)
        else:
            chances = stream.uniform(f"{direction}/{position}", data.size).reshape(data.shape)
            signs = np.where(chances < 0.5, -1.0, 1.0)
        return np.asarray(wide * (1 + step * signs))

    def widen(value: Any) -> Any:
        match value:
            case Tensor() if dtypes.is_inexact(value.dtype):
                data = moved(value.data)
                return Tensor(data, data.dtype.name, value.transposed)
            case Array() if value.data.dtype.kind in "fc":
                return Array(moved(value.data), value.is_scalar)
            case DType() if dtypes.is_inexact(value.name):
                return DType("complex128" if value.name in dtypes.COMPLEX else "float64")
            case float():
                return float(moved(np.array(value)))
        return value

    return call.map(widen)
