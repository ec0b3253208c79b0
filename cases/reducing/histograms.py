"""Counting elements into bins."""

from typing import Any

import numpy as np

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    Tensor,
    case,
    dtypes,
    edge,
    fills,
    invalid,
    policy,
    port,
)

from .operands import MODERATE, RANKS, Data, holding

BINS = policy.Policy(
    "bins",
    "A bin's edge is the start plus a multiple of the width, so it has the rounding of the ends.",
    shared_scale=True,
)
RANGES: dict[str, Any] = {
    "is left out": OMIT,
    "covers the usual values": (0, 4),
    "cuts off both ends": (0.5, 2.5),
    "starts below zero": (-2.0, 6.0),
    "is reversed": invalid((3, 1)),
}
WEIGHTS = {"weight": "weights"}


def off_the_edges(data: Data, dtype: str, bins: int, bounds: Any) -> Data:
    """Move the elements whose bin is a matter of rounding to the lower end of the range.

    Those exactly on an edge stay where the edges are multiples of 1/8, and so are exact.
    """
    wide = data.astype("float64")
    finite = wide[np.isfinite(wide)]
    if not finite.size or bins < 1:
        return data
    low, high = (finite.min(), finite.max()) if bounds is OMIT else bounds
    if low >= high:
        # The range then reaches equally far to both sides, and its middle may be an edge.
        return np.round(data)
    width = (high - low) / bins
    with np.errstate(invalid="ignore"):
        place = (wide - low) / width
        nearest = np.round(place)
        gap = abs(place - nearest) * width
    rounding = 4 * (dtypes.epsilon(dtype) * max(abs(low), abs(high)) + dtypes.negligible(dtype))
    exact = (gap == 0) & (8 * width % 1 == 0) & (8 * low % 1 == 0)
    unsure = (gap < rounding) & ~exact & (nearest > 0) & (nearest < bins) & (wide != high)
    return np.where(unsure, low, data)


def binned(draw: Draw, shape: Any = RANKS) -> Tensor:
    return draw.tensor("input", dtype=dtypes.FLOATS, shape=shape, values=MODERATE)


def bin_count(draw: Draw, **more: Any) -> Any:
    counts = {"is 4": 4, "is left out": OMIT, "is 1": 1, "is 7": 7, "is 16": 16, "is 0": invalid(0)}
    return draw.pick("bins", counts | more)


def edges(dtype: str, *values: float) -> Tensor:
    return Tensor(dtypes.rounded(np.array(values), dtype), dtype)


def weight(draw: Draw, dtype: str, shape: tuple[int, ...]) -> Any:
    menu = {
        "is left out": OMIT,
        "is given": draw.plain("weight", dtype, shape),
        "has the wrong shape": invalid(draw.plain("weight", dtype, (7,))),
    }
    return draw.pick("weight", menu)


@case("torch.histc", "(input, bins=100, min=0, max=0)")
def histc(draw: Draw) -> Call:
    x, bins = binned(draw), bin_count(draw)
    low = draw.pick("min", [OMIT, 0, 0.5, -2])
    high = draw.pick("max", [OMIT, 4, 2.5, 0, invalid(-3)])
    ends = [0 if end is OMIT else end for end in (low, high)]
    bounds = OMIT if ends[0] == ends[1] else ends
    data = off_the_edges(x.data, x.dtype, 100 if bins is OMIT else bins, bounds)
    return Call(input=holding(x, data), bins=bins, min=low, max=high)


@case(
    "torch.histogram",
    "(input, bins=100, range=None, weight=None, density=False)",
    policy=BINS,
    synonyms=WEIGHTS,
)
def histogram(draw: Draw) -> Call:
    x = binned(draw)
    bins = bin_count(draw, **{"is a tensor of edges": edges(x.dtype, -1, 0.5, 1, 2.5, 3)})
    bounds = OMIT
    if not isinstance(bins, Tensor):
        bounds = draw.pick("range", RANGES)
        x = holding(x, off_the_edges(x.data, x.dtype, 100 if bins is OMIT else bins, bounds))
    return Call(
        input=x,
        bins=bins,
        range=bounds,
        weight=weight(draw, x.dtype, x.shape),
        density=draw.flag("density"),
    )


# The tables name only the function that counts. Paddle returns the edges from another.
port(
    "torch.histogram",
    "paddle*.histogram",
    call="""
    low, high = range or (0, 0)
    counts = $api(input, bins, low, high, weight, density)
    counts, paddle.histogram_bin_edges(input, bins, low, high)
    """,
)
port(
    "torch.histogram",
    "paddle*.histogram",
    call="""
    low, high = range or (0, 0)
    counts = $api(input, bins, low, high, $given(weight, density))
    counts, paddle.histogram_bin_edges(input, bins, low, high)
    """,
    before="3.0",
)

POINTS = {
    "has points in 2-d": (9, 2),
    "has points in 1-d": (6, 1),
    "has points in 3-d": (8, 3),
    "is 3-d": (3, 4, 2),
    "has a long axis": (131, 2),
    "has one point": (1, 2),
    "has no points": edge((0, 2)),
}


@case(
    "torch.histogramdd",
    "(input, bins, range=None, weight=None, density=False)",
    policy=BINS,
    synonyms=WEIGHTS,
)
def histogramdd(draw: Draw) -> Call:
    dtype, usual = draw.dtype("input", dtypes.FLOATS), draw.pick("input.shape", POINTS, "shape")
    # The number of bins is exponential in the last size, so that one never grows.
    rank = usual[-1]
    points = [draw.size(f"input.size{n}", n) if n > 1 else n for n in usual[:-1]]
    x = draw.tensor("input", dtype=dtype, shape=(*points, rank), values=MODERATE)
    uneven = [edges(dtype, -at, 0.5, 1, 2.5 + at) for at in range(rank)]
    menu = {
        "is a count for each axis": [4, 3, 2][:rank],
        "is one count": 4,
        "is a tuple of edges": tuple(uneven),
        "is a list of edges": uneven,
        "has too many counts": invalid([2] * (rank + 1)),
    }
    bins = draw.pick("bins", menu)
    counts = [bins] * rank if isinstance(bins, int) else bins
    bounds: Any = OMIT
    if not isinstance(counts[0], Tensor):
        ends = draw.pick("range", RANGES)
        each = [OMIT if ends is OMIT else (ends[0], ends[1] + at) for at in range(rank)]
        columns = [
            off_the_edges(x.data[..., at], dtype, counts[at], each[at]) for at in range(rank)
        ]
        x = holding(x, np.stack(columns, -1))
        if ends is not OMIT:
            bounds = [float(end) for at in range(rank) for end in (ends[0], ends[1] + at)]
    return Call(
        input=x,
        bins=bins,
        range=bounds,
        weight=weight(draw, dtype, x.shape[:-1]),
        density=draw.flag("density"),
    )


@case("torch.bincount", "(input, weights=None, minlength=0)")
def bincount(draw: Draw) -> Call:
    dtype = draw.dtype("input", dtypes.INTEGERS)
    lengths = {
        "is 1-d": (9,),
        "has one element": (1,),
        "has a long axis": (300,),
        "is empty": edge((0,)),
        "is 2-d": invalid((3, 4)),
    }
    shape = draw.shape("input", lengths)
    data = draw.integers("input", shape, 4)
    if data.size:
        menu = {
            "has repeats and gaps": data * data,
            "is all zero": 0 * data,
            "starts above zero": data + 2,
            "is near 100": data + 100,
        }
        below = {"has negative entries": invalid(data - 1)} if dtype != "uint8" else {}
        data = draw.pick("input.values", {**menu, **below}, "data")
    sizes = {
        "is left out": None,
        "is given": shape,
        "has the wrong length": invalid((shape[0] + 1,)),
    }
    weights: Any = OMIT
    if size := draw.pick("weights", sizes):
        kinds = (fills.DISTINCT, fills.ZEROS, fills.TINY, fills.INFINITY, fills.NAN_INSIDE)
        among = ("float32", "float64", "float16", "int64", "int32", "bool")
        weights = draw.tensor("weights", dtype=among, shape=size, values=kinds)
    return Call(
        input=Tensor(dtypes.rounded(data, dtype), dtype),
        weights=weights,
        minlength=draw.pick("minlength", [OMIT, 0, 3, 15, invalid(-1)]),
    )
