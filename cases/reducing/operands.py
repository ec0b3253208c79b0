"""The tensors and axes that reductions, scans and sorts share."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from opdiff.declare import (
    MILLION,
    OMIT,
    REAL_SIZES,
    SHAPES,
    Draw,
    DType,
    Tensor,
    dtypes,
    edge,
    fills,
    invalid,
)

Data = NDArray[Any]

ORDERED = (*dtypes.REAL, "bool")
INEXACT = (*dtypes.FLOATS, *dtypes.COMPLEX)
RANKS = {**SHAPES, "is 5-d": (2, 3, 1, 2, 3)}
LARGE = {**RANKS, **REAL_SIZES}
LONG = {**LARGE, "has a very long axis": (1100,)}
"""Long enough that an accumulator of 16 bits stops growing."""
NAN_FREE = (*fills.FINITE, fills.HUGE, fills.INFINITY)
MODERATE = (*fills.FINITE, fills.INFINITY, fills.NAN_FIRST, fills.NAN_INSIDE, fills.NAN_LAST)

_ACCUMULATORS = ("float32", "float64", "float16", "int64", "int32", "bool", "complex64")
_FITS_AN_INTEGER = (fills.DISTINCT, fills.TIES, fills.HALVES, fills.ZEROS, fills.NEAR_TEN)
_RUNS = np.array([0, 1, 1, 3, 1, 3, 6, 6])


def _everywhere(value: float) -> Callable[[Data], Data]:
    return lambda data: np.full_like(data, value)


def _first_row_and_column(value: float) -> Callable[[Data], Data]:
    """Whole slices along the first and the last axis, beside slices that are only touched."""

    def pattern(data: Data) -> Data:
        table = data.reshape(-1, data.shape[-1] if data.ndim else 1).copy()
        table[0] = value
        data = table.reshape(data.shape)
        data[(slice(None), *[0] * (data.ndim - 1)) if data.ndim else ()] = value
        return data

    return pattern


def _scattered(*values: float) -> Callable[[Data], Data]:
    """Every fifth element, which falls on another place in each row."""

    def pattern(data: Data) -> Data:
        flat = data.flatten()
        flat[1::5] = np.resize(values, flat[1::5].size)
        return flat.reshape(data.shape)

    return pattern


def _far_from_zero(dtype: str) -> Callable[[Data], Data]:
    """Steps of 15/512 have exact means over short axes, so only a poor formula loses digits."""
    mean = 4000 if dtypes.epsilon(dtype) < 1e-4 else 40
    return lambda data: mean + np.round(32 * data.astype("float64")) * 15 / 512


def _patterns(dtype: str, expects_nan: bool) -> dict[str, Any]:
    """What matters to a whole slice, where the usual fills are about single elements."""
    with_nan: Callable[[Any], Any] = (lambda pattern: pattern) if expects_nan else edge
    return {
        "has no pattern": None,
        "is constant": _everywhere(2.5),
        "has a large mean and a low variance": _far_from_zero(dtype),
        "has NaN here and there": with_nan(_scattered(np.nan)),
        "has a row and a column of NaN": with_nan(_first_row_and_column(np.nan)),
        "is all NaN": edge(_everywhere(np.nan)),
        "has a row and a column of -inf": edge(_first_row_and_column(-np.inf)),
        "has a row and a column of inf": edge(_first_row_and_column(np.inf)),
        "has both infinities": edge(_scattered(np.inf, -np.inf)),
    }


def holding(x: Tensor, data: Data) -> Tensor:
    """`x` with other elements."""
    return replace(x, data=dtypes.rounded(data, x.dtype))


def if_large(x: Tensor, near: float) -> Tensor:
    """A million factors must be near 1, and a million terms all round one way only if alike."""
    is_large = x.data.size >= MILLION and x.dtype in dtypes.FLOATS
    return holding(x, near * (1 + (x.data - 1.55) / 4096)) if is_large else x


def reduced(
    draw: Draw,
    dtype: str | Sequence[str] = dtypes.ALL,
    shape: Mapping[str, Any] = RANKS,
    values: Collection[str] | None = None,
    expects_nan: bool = False,
) -> Tensor:
    """The argument `input`. With `expects_nan`, NaN in it is ordinary use."""
    dtype = dtype if isinstance(dtype, str) else draw.dtype("input", dtype)
    sizes = draw.shape("input", shape)
    if dtype in dtypes.FLOATS and 0 not in sizes:
        pattern = draw.pick("input.pattern", _patterns(dtype, expects_nan), "data")
        if pattern:
            x = draw.tensor(
                "input", dtype=dtype, shape=sizes, values=[fills.DISTINCT], signed=False
            )
            return holding(x, pattern(x.data))
    return draw.tensor("input", dtype=dtype, shape=sizes, values=values)


def accumulated(
    draw: Draw,
    among: Sequence[str] = dtypes.ALL,
    into: Sequence[str] = _ACCUMULATORS,
    shape: Mapping[str, Any] = RANKS,
    expects_nan: bool = False,
    near: float = 0.1,
) -> tuple[Tensor, Any]:
    """The arguments `input` and `dtype`, such that the elements fit an integer `dtype`."""
    own = draw.dtype("input", among)
    dtype = draw.dtype_argument(dtypes.COMPLEX if own in dtypes.COMPLEX else into)
    if isinstance(dtype, DType) and dtype.name in dtypes.INTEGERS:
        widens = own not in dtypes.FLOATS and np.dtype(own).itemsize < np.dtype(dtype.name).itemsize
        if not widens:
            return draw.tensor("input", dtype=own, shape=shape, values=_FITS_AN_INTEGER), dtype
    return if_large(reduced(draw, own, shape, expects_nan=expects_nan), near), dtype


def repeating(draw: Draw, x: Tensor, dim: Any) -> Tensor:
    """`x` with runs of equal slices along `dim`, some of which recur. No `dim` means flattened."""
    along = isinstance(dim, int) and -x.ndim <= dim < x.ndim
    data, axis = (x.data, dim) if along else (x.data.reshape(-1), 0)
    menu = {"has runs": True, "has no runs": False}
    if not data.size or not draw.pick("input.runs", menu, "data"):
        return x
    positions = np.arange(data.shape[axis]) % (3 * _RUNS.size)
    sources = positions - positions % _RUNS.size + _RUNS[positions % _RUNS.size]
    runs = np.where(np.isfinite(data), np.take(data, sources, axis), data)
    return holding(x, runs.reshape(x.shape))


def numeric_partner(draw: Draw, name: str, first: Tensor) -> str:
    """The dtype of a second operand that torch does not take as bool."""
    others = [d for d in ("float32", "float64", "float16", "int64", "int32") if d != first.dtype]
    menu = {"has the same dtype": first.dtype, **{f"is {dtype}": dtype for dtype in others}}
    return str(draw.pick(f"{name}.dtype", menu, "dtype"))


def axes(draw: Draw, rank: int, optional: bool = True) -> Any:
    """The `dim` of a reduction that takes several axes."""
    rank = max(rank, 1)
    menu: dict[str, Any] = {"is left out": OMIT} if optional else {}
    menu |= {f"is {axis}": axis for axis in (0, 1, 2, -1, -2) if -rank <= axis < rank}
    menu["is [-1]"] = [-1]
    if rank > 1:
        menu |= {"is (0, -1)": (0, -1), "is [-1, -2]": [-1, -2]}
    if optional:
        menu |= {"is None": None, "is ()": edge(())}
    menu |= {"is out of range": invalid(rank + 1), "names an axis twice": invalid((0, 0))}
    return draw.pick("dim", menu)


def keepdim_with(draw: Draw, dim: Any) -> Any:
    """`keepdim`, where torch has it only in the overload that takes `dim`."""
    return OMIT if dim is OMIT else draw.flag("keepdim")


def length(x: Tensor, dim: Any) -> int:
    """The size along `dim`, which is the last axis by default."""
    axis = dim if isinstance(dim, int) else -1
    return x.shape[axis] if -x.ndim <= axis < x.ndim else 1
