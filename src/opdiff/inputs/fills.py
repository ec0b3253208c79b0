"""The element values of generated tensors.

A fill starts from distinct positive magnitudes and makes them special in one way. Only
exactly rounded arithmetic is used, so that every machine generates the same bits.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from opdiff.inputs import dtypes, stream
from opdiff.inputs.choices import edge
from opdiff.inputs.dtypes import Data

Fill = Callable[[Data, str], Data]
"""(flat distinct magnitudes, dtype) -> flat magnitudes"""

_USUAL_SPAN = (0.1, 3.0)

DISTINCT = "has distinct values"
TIES = "has ties"
HALVES = "has whole numbers and halves"
ZEROS = "has zeros"
NEAR_ONE = "is near 1"
NEAR_TEN = "is near 10"
NEAR_HUNDRED = "is near 100"
SMALL = "is near 1e-3"
TINY = "is near 1e-8"
HUGE = "is near overflow"
INFINITY = "has infinity"
NAN_FIRST = "has NaN first"
NAN_INSIDE = "has NaN in the middle"
NAN_LAST = "has NaN last"

FINITE = (DISTINCT, TIES, HALVES, ZEROS, NEAR_ONE, NEAR_TEN, NEAR_HUNDRED, SMALL, TINY)
MOVED = (DISTINCT, HUGE, NAN_INSIDE)
"""Enough for operations that only move elements: a detour through another dtype shows."""


@lru_cache(maxsize=512)
def distinct(key: str, count: int, dtype: str, span: tuple[float, float] | None) -> Data:
    """Magnitudes in shuffled order, each from a slice of `span` of its own.

    Integers count up from 1, and start again at the top of the span. Copy before changing it.
    """
    order = stream.permutation(key, count)
    if not dtypes.is_inexact(dtype):
        return order % (int(span[1]) if span and span[1] > 1 else 120) + 1
    low, high = span or _USUAL_SPAN
    positions = (order + 0.1 + 0.8 * stream.uniform(f"{key}/jitter", count)) / max(count, 1)
    return np.round(low + (high - low) * positions, 3 if count <= 200 else 5)


def _ranks(values: Data) -> Data:
    return np.argsort(np.argsort(values, kind="stable"), kind="stable")


def _ties(values: Data, dtype: str) -> Data:
    return np.where(_ranks(values) % 2, values.max(), values.min())


def _put(value: float, where: Callable[[int], Any]) -> Fill:
    def fill(values: Data, dtype: str) -> Data:
        values = values.copy()
        values[where(values.size)] = value
        return values

    return fill


def _huge(values: Data, dtype: str) -> Data:
    if dtypes.is_inexact(dtype):
        return np.asarray(dtypes.largest(dtype) * (0.95 * values / values.max()))
    return np.asarray(np.iinfo(dtype).max - (values - 1))


def _around(centre: float, spread: float) -> Fill:
    return lambda values, dtype: centre + spread * (2 * values / values.max() - 1.1)


_COMMON: dict[str, Any] = {
    DISTINCT: lambda values, dtype: values,
    TIES: _ties,
    ZEROS: _put(0, lambda count: slice(None, None, 3)),
}
_COMPLEX: dict[str, Any] = {
    **_COMMON,
    HALVES: lambda values, dtype: (_ranks(values) % 12 + 1) / 2,
    NEAR_TEN: _around(10, 6),
    SMALL: _around(1e-3, 5e-4),
}
_FLOAT: dict[str, Any] = {
    **_COMPLEX,
    NEAR_ONE: _around(1, 2e-3),
    NEAR_HUNDRED: _around(100, 25),
    TINY: edge(_around(1e-8, 5e-9)),
    HUGE: edge(_huge),
    INFINITY: edge(_put(np.inf, lambda count: [count // 3, count - 1])),
    NAN_FIRST: edge(_put(np.nan, lambda count: 0)),
    NAN_INSIDE: edge(_put(np.nan, lambda count: max(count // 2 - 1, min(1, count - 1)))),
    NAN_LAST: edge(_put(np.nan, lambda count: -1)),
}
_INTEGER: dict[str, Any] = {
    **_COMMON,
    NEAR_TEN: lambda values, dtype: 6 + values % 12,
    NEAR_HUNDRED: lambda values, dtype: 90 + values % 30,
    HUGE: edge(_huge),
}
# Together these trap in a division.
_SIGNED_INTEGER: dict[str, Any] = {
    **_INTEGER,
    "is all -1": edge(lambda values, dtype: -np.ones_like(values)),
    "is the lowest integer": edge(lambda values, dtype: np.full_like(values, np.iinfo(dtype).min)),
}
_BOOL: dict[str, Any] = {
    DISTINCT: lambda values, dtype: values % 2,
    "is all True": lambda values, dtype: np.ones_like(values),
    "is all False": lambda values, dtype: np.zeros_like(values),
}


def menu(dtype: str, signed: bool) -> dict[str, Any]:
    """The fills that `dtype` can hold. Complex NaN and infinity follow no common standard."""
    if dtype in dtypes.FLOATS:
        return _FLOAT
    if dtype in dtypes.COMPLEX:
        return _COMPLEX
    if dtype == "bool":
        return _BOOL
    return _SIGNED_INTEGER if signed and dtype != "uint8" else _INTEGER


def negated(values: Data, where: Data | bool = True) -> Data:
    """NaN keeps its sign bit, which no literal in a reproducer could carry."""
    return np.where(where & ~np.isnan(values), -values, values)
