"""Comparisons. Unrelated operands are never equal, so the second is made from the first."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from opdiff.declare import OMIT, Call, Draw, Shape, Tensor, case, dtypes, edge, fills, invalid

from .operands import (
    INF,
    LEAN,
    NAN,
    NOT_COMPLEX,
    RICH,
    SOME_VALUES,
    Operands,
    holds,
    number_kind,
    partner_dtype,
)

Data = NDArray[Any]


def cycle(pattern: tuple[float, ...], shape: Shape) -> Data:
    return np.resize(np.array(pattern), shape)


def only_last(value: float, shape: Shape) -> Data:
    data = np.zeros(shape)
    data.flat[-1:] = value
    return data


def aligned(data: Data, shape: Shape) -> Data:
    """Elements of `data` in a shape that broadcasts with it, so that they meet themselves."""
    if not data.size:
        return np.ones(shape, data.dtype)
    data = data[(0,) * max(data.ndim - len(shape), 0) + (...,)]
    if shape and data.ndim:
        data = data.take(range(shape[-1]), axis=-1, mode="wrap")
    return np.broadcast_to(data, shape).copy()


def converted(data: Data, dtype: str) -> Data:
    """A cast that is defined for every value."""
    data = np.asarray(data if dtype in dtypes.COMPLEX else data.real)
    if dtype in dtypes.INTEGERS and data.dtype.kind != "b":
        limits = np.iinfo(dtype)
        whole = [int(n) for n in np.nan_to_num(data).flat]
        data = np.array([min(max(n, limits.min), limits.max) for n in whole]).reshape(data.shape)
    return dtypes.rounded(data, dtype)


def moved(data: Data, dtype: str, directions: Data, by_least: bool) -> Data:
    """Each element goes up, goes down or stays. Integers wrap."""
    if dtype == "bool":
        return np.asarray(data ^ (directions != 0))
    if dtype in dtypes.INTEGERS:
        steps = directions.astype("int64") * (2 - by_least)
        return np.asarray(data.astype("int64") + steps).astype(dtype)
    step = dtypes.epsilon(dtype) if by_least else 0.25
    # Of a complex number, the imaginary part alone must tell two values apart too.
    unit = 1j if dtype in dtypes.COMPLEX and not by_least else 1
    wide = data.astype(np.result_type(data.dtype, "float64"))
    size = np.where(np.isfinite(wide) & (wide != 0), abs(wide.real), 1.0)
    return dtypes.rounded(wide + unit * step * size * directions, dtype)


@np.errstate(all="ignore")
def related_tensor(draw: Draw, x: Tensor, dtype: str, shape: Shape, whole: bool = False) -> Tensor:
    """`whole` is for one verdict on all elements, where the plainest operand is the equal one."""
    data = converted(aligned(x.data, shape), dtype)
    if not data.size:
        return Tensor(data, dtype)
    mixed = cycle((0, 1, -1, 0, -1), shape)
    menu: dict[str, Any] = {"is a copy of input": data} if whole else {}
    menu |= {
        "is a copy of input in places": moved(data, dtype, mixed, by_least=False),
        "is a copy of input": data,
        "is within a last digit of input": moved(data, dtype, np.roll(mixed, -1), by_least=True),
        "differs in the last element": moved(data, dtype, only_last(1, shape), by_least=True),
        "is input reversed": np.flip(data),
    }
    if dtype not in ("bool", "uint8"):
        menu["is input negated"] = converted(fills.negated(data), dtype)
    if dtype in dtypes.FLOATS:
        menu["has NaN"] = edge(np.where(mixed > 0, NAN, data))
        menu["has infinity"] = edge(np.where(mixed != 0, INF * mixed, data))
    chosen = draw.pick("other.values", menu, "data")
    return Tensor(dtypes.rounded(chosen, dtype), dtype)


def related_number(draw: Draw, x: Tensor, kind: str) -> Any:
    if kind == "bool":
        return draw.pick("other.value", [True, False], "data")
    finite = x.data.real[np.isfinite(x.data)]
    element = finite[0] if finite.size else np.float32(1)
    menu: dict[str, Any]
    if kind == "int":
        whole = min(max(int(element), -(2**63)), 2**63 - 1)
        menu = {"is an element, cut to an int": whole, "is 0": 0, "is -1": -1}
    else:
        menu = {
            "is an element of input": float(element),
            # As a user would type it: 0.1, which a float32 tensor holds only nearly.
            "is an element as it prints": float(element if x.dtype == "bool" else str(element)),
            "is half above an element": float(element) + 0.5,
            "is 0.0": 0.0,
            "is -inf": edge(-INF),
            "is NaN": edge(NAN),
        }
    return draw.pick("other.value", {k: n for k, n in menu.items() if holds(x.dtype, n)}, "data")


def comparison(operands: Operands) -> Callable[[Draw], Call]:
    def generate(draw: Draw) -> Call:
        x = operands.first(draw)
        if kind := number_kind(draw, "other", ("float", "int", "bool")):
            return Call(input=x, other=related_number(draw, x, kind))
        dtype = partner_dtype(draw, "other", x, operands.partners)
        return Call(input=x, other=related_tensor(draw, x, dtype, draw.broadcast("other", x.shape)))

    return generate


EQUATED = replace(RICH, values=(*SOME_VALUES, fills.TIES))
ORDERED = replace(EQUATED, dtypes=NOT_COMPLEX)

case("torch.eq", "(input, other)")(comparison(EQUATED))
case(("torch.ne", "torch.not_equal"), "(input, other)")(comparison(EQUATED))
case(("torch.greater", "torch.gt"), "(input, other)")(comparison(ORDERED))
case(("torch.ge", "torch.greater_equal"), "(input, other)")(comparison(ORDERED))
case(("torch.lt", "torch.less"), "(input, other)")(comparison(ORDERED))
case(("torch.le", "torch.less_equal"), "(input, other)")(comparison(ORDERED))


@case("torch.equal", "(input, other)")
def equal(draw: Draw) -> Call:
    x = replace(LEAN, dtypes=dtypes.ALL).first(draw)
    dtype = partner_dtype(draw, "other", x, LEAN.partners)
    shapes = {
        "has the same shape": x.shape,
        "has a leading size-1 axis": (1, *x.shape),
        "has more axes": (2, *x.shape),
        "is flat": (x.data.size,),
    }
    shape = draw.pick("other.shape", shapes, "shape")
    source = Tensor(np.resize(x.data, shape), x.dtype)
    return Call(input=x, other=related_tensor(draw, source, dtype, shape, whole=True))


_MARGIN = 0.05
"""So near the tolerance, the rounding of the test itself would decide."""


@np.errstate(all="ignore")
def near(draw: Draw, x: Tensor, rtol: float, atol: float, whole: bool) -> Tensor:
    """An operand at given multiples of the tolerance from `x`."""
    shape = draw.broadcast("other", x.shape)
    data = aligned(x.data, shape)
    if not data.size:
        return Tensor(data, x.dtype)
    within = cycle((0.5, -0.5, 0), shape)
    menu: dict[str, Any] = {"is within the tolerance": within} if whole else {}
    menu |= {
        "is on both sides of the tolerance": cycle((0.5, 3, 0, -0.5, -3, 1.2, -0.8), shape),
        "is within the tolerance": within,
        "is too far in the last element": only_last(3, shape),
        "equals input": np.zeros(shape),
        "is at the tolerance": np.ones(shape),
        # rtol scales `other`, not `input`.
        "is close only for its own size": 1.6 * np.sign(data.real.astype("float64")),
        "has NaN": edge(only_last(NAN, shape)),
        "has infinity": edge(only_last(INF, shape)),
    }
    if x.dtype not in dtypes.FLOATS:
        del menu["has NaN"], menu["has infinity"]
    wide = data.astype(np.result_type(data.dtype, "float64"))
    size = np.where(np.isfinite(wide), abs(wide.real), 1.0)
    offsets = draw.pick("other.values", menu, "data") * (atol + rtol * size)
    other = np.where(offsets == 0, data, converted(wide + offsets, x.dtype))
    # inf - inf has a sign bit that differs between machines.
    other = np.where(np.isnan(other), NAN, other) if x.dtype in dtypes.FLOATS else other
    ratio = abs(other - wide) / (atol + rtol * abs(other.astype(wide.dtype)))
    unsure = (abs(ratio - 1) < _MARGIN) & ~((ratio == 1) & (rtol == 0))
    return Tensor(dtypes.rounded(np.where(unsure, data, other), x.dtype), x.dtype)


def closeness(draw: Draw, whole: bool) -> Call:
    # Near overflow the difference of the operands is itself rounded or wrapped.
    values = [label for label in SOME_VALUES if label != fills.HUGE]
    x = replace(LEAN, dtypes=dtypes.ALL, values=values).first(draw)
    rtol = draw.pick("rtol", [OMIT, 1e-3, 0.5, 0.0, invalid(-0.5)])
    atol = draw.pick("atol", [OMIT, 1e-4, 2.0, 0.0, 1])
    tolerances = (1e-5 if rtol is OMIT else abs(rtol), 1e-8 if atol is OMIT else atol)
    other = near(draw, x, *tolerances, whole)
    return Call(input=x, other=other, rtol=rtol, atol=atol, equal_nan=draw.flag("equal_nan"))


CLOSENESS = "(input, other, rtol=1e-05, atol=1e-08, equal_nan=False)"
case("torch.isclose", CLOSENESS)(partial(closeness, whole=False))
case("torch.allclose", CLOSENESS)(partial(closeness, whole=True))
