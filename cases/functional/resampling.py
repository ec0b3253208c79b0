"""Resizing and sampling of images."""

from typing import Any

import numpy as np

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    Shape,
    Tensor,
    case,
    dtypes,
    edge,
    fills,
    invalid,
    policy,
    port,
)

from .common import SUMMED, F, weights

INTERPOLATED = policy.Policy(
    "interpolated",
    "Each element mixes its neighbours by a rounded coordinate, so it has their rounding.",
    shared_scale=True,
)
BLENDED = (fills.DISTINCT, fills.NEAR_HUNDRED, fills.SMALL)
"""Finite only: whether a neighbour of weight 0 spreads its NaN is not specified."""
RANKS = {"bilinear": 2, "bicubic": 2, "linear": 1, "trilinear": 3}
"""The modes that blend neighbours, each with the number of axes that it resizes."""


def picture(draw: Draw, mode: Any) -> Tensor:
    blends = mode in RANKS
    sides = (6, 5, 4)[: RANKS.get(mode, 2)]
    menu: dict[str, Any] = {
        "is batched": (2, 3, *sides),
        "has equal sides": (1, 2, *(4,) * len(sides)),
        "has a size-1 axis": (1, 2, *sides[:-1], 1),
        "has an empty batch": edge((0, 3, *sides)),
    }
    if not blends:
        menu |= {"is 3-d": (2, 3, 7), "is 5-d": (1, 2, 6, 5, 4), "has a long axis": (1, 1, 4, 101)}
    among = dtypes.FLOATS if blends or mode == "area" else (*dtypes.FLOATS, "uint8")
    dtype, shape = draw.dtype("input", among), draw.shape("input", menu, least=3)
    return draw.tensor("input", dtype=dtype, shape=shape, values=BLENDED if blends else SUMMED)


def extent(draw: Draw, sides: Shape) -> dict[str, Any]:
    """`size`, or else `scale_factor`."""
    rank = len(sides)
    sizes = {
        "is larger": (9, 13, 7)[:rank],
        "is smaller": (4, 3, 3)[:rank],
        "is twice the input": [2 * n for n in sides],
        "is half the input": tuple(max(n // 2, 1) for n in sides),
        "is the input's size": sides,
        "grows one axis and shrinks another": (11, 2, 4)[:rank],
        "is an int": 7,
        "is 1": 1,
        "has an entry of 1": (2, 3, 1)[-rank:],
        "is left out": OMIT,
        "is 0": invalid(0),
        "has an entry too many": invalid((4,) * (rank + 1)),
    }
    size = draw.pick("size", sizes)
    if size is not OMIT:
        return {"size": size}
    # Where a side times the factor is no whole number, the factor and the ratio of sizes differ.
    factors = {f"is {factor!r}": factor for factor in (2.0, 2, 0.5, 1.5, 1.7, 0.7, 1.0, 1.1)}
    others = {"is a tuple": (2.0, 1.5, 0.75)[:rank], "is negative": invalid(-1.0)}
    return {"scale_factor": draw.pick("scale_factor", {**factors, **others})}


def resize(draw: Draw) -> Call:
    modes = [OMIT, "nearest", *RANKS, "area", "nearest-exact", invalid("cubic")]
    mode = draw.pick("mode", modes)
    x = picture(draw, mode)
    # One choice for each mode, so that every size meets every mode with and without it.
    corners = (
        draw.flag(f"align_corners.{mode}")
        if mode in RANKS
        else draw.pick("align_corners", [OMIT, None, invalid(True)])
    )
    return Call(input=x, **extent(draw, x.shape[2:]), mode=mode, align_corners=corners)


EXTENT = "input, size=None, scale_factor=None"
case(f"{F}.upsample", f"({EXTENT}, mode='nearest', align_corners=None)", policy=INTERPOLATED)(
    resize
)


@case(
    f"{F}.interpolate",
    f"({EXTENT}, mode='nearest', align_corners=None, recompute_scale_factor=None, antialias=False)",
    policy=INTERPOLATED,
)
def interpolate(draw: Draw) -> Call:
    given = resize(draw).arguments
    mode = given.get("mode")
    recompute = draw.flag("recompute_scale_factor") if "scale_factor" in given else OMIT
    antialias = draw.flag("antialias") if mode in ("bilinear", "bicubic") else OMIT
    return Call(**given, recompute_scale_factor=recompute, antialias=antialias)


@case(f"{F}.upsample_nearest", f"({EXTENT})", policy=INTERPOLATED)
def upsample_nearest(draw: Draw) -> Call:
    x = picture(draw, "nearest")
    return Call(input=x, **extent(draw, x.shape[2:]))


@case(f"{F}.upsample_bilinear", f"({EXTENT})", policy=INTERPOLATED)
def upsample_bilinear(draw: Draw) -> Call:
    x = picture(draw, "bilinear")
    return Call(input=x, **extent(draw, x.shape[2:]))


port(
    f"{F}.upsample_bilinear",
    "paddle.nn.functional.upsample",
    call='$api(input, size, scale_factor, mode="bilinear", align_corners=True)',
)


def grid(draw: Draw, x: Tensor) -> Tensor:
    rank = x.ndim - 2
    shape = (x.shape[0], *(3, 6, 2)[:rank], rank)
    inside = draw.plain("grid", "float64", shape, (-0.99, 0.99)).data
    menu = {
        "is inside the input": inside,
        "reaches outside": 1.6 * inside,
        # A round factor would make ties by chance.
        "reaches far outside": 4.987 * inside,
        "is on the corners": np.where(inside < 0, -1.0, 1.0),
        # Exact in every dtype, so a point halfway between two pixels is a true tie.
        "is on and between pixels": np.round(5 * inside) / 4,
        "is between pixels far outside": np.round(20 * inside) / 4,
    }
    return Tensor(dtypes.rounded(draw.pick("grid.values", menu, "data"), x.dtype), x.dtype)


@case(
    f"{F}.grid_sample",
    "(input, grid, mode='bilinear', padding_mode='zeros', align_corners=None)",
    policy=INTERPOLATED,
)
def grid_sample(draw: Draw) -> Call:
    mode = draw.pick("mode", [OMIT, "bilinear", "nearest", "bicubic", invalid("area")])
    menu = {
        "is 4-d": (2, 3, 4, 5),
        "is square": (1, 2, 4, 4),
        "has a size-1 axis": (1, 2, 1, 5),
        "has an empty batch": edge((0, 3, 4, 5)),
    }
    if mode != "bicubic":
        menu["is 5-d"] = (2, 2, 3, 4, 5)
    x = draw.tensor("input", dtype=dtypes.FLOATS, shape=menu, values=BLENDED)
    paddings = [OMIT, "zeros", "border", "reflection", invalid("reflect")]
    return Call(
        input=x,
        grid=grid(draw, x),
        mode=mode,
        padding_mode=draw.pick("padding_mode", paddings),
        # Paddle's default differs, which would hide all else if leaving it out came first.
        align_corners=draw.pick("align_corners", [False, True, OMIT]),
    )


@case(f"{F}.affine_grid", "(theta, size, align_corners=None)", policy=INTERPOLATED)
def affine_grid(draw: Draw) -> Call:
    menu = {
        "is 4-d": (2, 3, 4, 5),
        "is square": (1, 1, 4, 4),
        "is 5-d": (2, 1, 3, 4, 5),
        "has a size-1 axis": (2, 3, 1, 5),
        "has a long axis": (1, 1, 2, 131),
    }
    size = draw.shape("size", menu, least=2)
    rank, dtype = len(size) - 2, draw.dtype("theta", dtypes.FLOATS)
    shape = (size[0], rank, rank + 1)
    identity = np.broadcast_to(np.eye(rank, rank + 1), shape)
    thetas = {
        "has distinct values": weights(draw, "theta", dtype, shape),
        "is the identity": Tensor(dtypes.rounded(identity, dtype), dtype),
        "is square": invalid(weights(draw, "theta", dtype, (size[0], rank + 1, rank + 1))),
    }
    return Call(
        theta=draw.pick("theta.values", thetas, "data"),
        size=draw.pick("size", {"is a tuple": size, "is a list": list(size)}),
        align_corners=draw.pick("align_corners", [False, True, OMIT]),
    )
