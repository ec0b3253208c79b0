"""Padding, and moving elements between channels and pixels."""

import math
from typing import Any

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    Shape,
    Tensor,
    case,
    dtypes,
    edge,
    invalid,
    policy,
    port,
)

from .common import F


def amounts(draw: Draw, shape: Shape, constant: bool) -> Any:
    """Two numbers for each padded axis, the last axis first."""
    rank = len(shape)
    counts = {"covers the last two axes": 2, "covers the last axis": 1, "covers three axes": 3}
    # The other modes leave one or two leading axes alone.
    fitting = range(rank) if constant else (rank - 1, rank - 2)
    menu: dict[str, Any] = {label: count for label, count in counts.items() if count in fitting}
    if constant:
        menu |= {"covers every axis": rank, "covers an axis too many": invalid(rank + 1)}
    count = draw.pick("pad.length", menu)
    sides = [n for n in (*shape[::-1], 2)[:count] for _ in range(2)]
    values = {
        "is uneven": (1, 2, 2, 0, 0, 1, 1, 0, 2, 1, 1, 1)[: 2 * count],
        "is all 1": (1, 1) * count,
        "is on the left only": (2, 0) * count,
        "is on the right only": (0, 1) * count,
        "is all 0": (0, 0) * count,
        "is negative": (-1, 0, 0, -1, -1, -1, 0, 0, 0, 0, 0, 0)[: 2 * count],
        "has both signs": (2, -1, -1, 1, 0, 1, 0, 0, 0, 0, 0, 0)[: 2 * count],
        "is one below the axis's length": tuple(max(n - 1, 0) for n in sides),
        "is the axis's length": (sides[0], 0, *(0,) * (2 * count - 2)),
        "exceeds the axis's length": (1, sides[0] + 2, *(0,) * (2 * count - 2)),
        "removes a whole axis": edge((-sides[0], *(0,) * (2 * count - 1))),
        "has an odd length": invalid((1,) * (2 * count - 1)),
    }
    if not constant and min(sides) < 3:
        # torch would wrap around more than the cropping has left, and read memory it never set.
        del values["has both signs"]
    pad = draw.pick("pad", values)
    return draw.pick("pad.type", {"is a tuple": pad, "is a list": list(pad)})


def fill_value(draw: Draw, dtype: str) -> Any:
    """Only values that the dtype holds: converting any other is undefined."""
    options: list[Any] = [OMIT, 1, 0, None]
    if dtype not in ("bool", "uint8"):
        options.append(-100)
    if dtypes.is_inexact(dtype):
        options += [0.1, -math.inf, edge(math.nan)]
    if dtype in ("int64", "int32", "float64"):
        options.append(2**24 + 1)
    return draw.pick("value", options)


@case(
    f"{F}.pad",
    "(input, pad, mode='constant', value=None)",
    policy=policy.EXACT,
)
def pad(draw: Draw) -> Call:
    modes = [OMIT, "constant", "reflect", "replicate", "circular", invalid("zeros")]
    mode = draw.pick("mode", modes)
    constant = mode in (OMIT, "constant")
    menu = {
        "is 4-d": (2, 3, 4, 5),
        "is 3-d": (2, 3, 4),
        "is 2-d": (3, 4),
        "is 5-d": (2, 1, 3, 4, 5),
        "is square": (3, 3, 3),
        "has a size-1 axis": (2, 3, 1),
        "has a long axis": (1, 3, 131),
        "has an empty batch": edge((0, 3, 4, 5)),
    }
    if constant:
        menu |= {"is 1-d": (5,), "is empty on its last axis": edge((3, 0))}
    dtype, shape = draw.dtype("input"), draw.shape("input", menu, least=3)
    return Call(
        input=draw.moved("input", dtype=dtype, shape=shape),
        pad=amounts(draw, shape, constant),
        mode=mode,
        value=fill_value(draw, dtype) if constant else draw.pick("value", [OMIT, 0, None]),
    )


# It would swallow `value=` among its other keywords.
port(
    f"{F}.pad",
    "mindspore.numpy.pad",
    call="$api(input, pad, $given(mode, constant_values=value or 0))",
)


def stack(draw: Draw, image: Shape, more: dict[str, Any]) -> Tensor:
    """Images of this shape, under any number of leading axes."""
    menu = {
        "is 4-d": (2, *image),
        "has a batch of one": (1, *image),
        "is 3-d": image,
        "is 5-d": (2, 3, *image),
        **more,
        "does not divide": invalid((2, *(n + 1 for n in image))),
    }
    dtype = draw.dtype("input")
    return draw.moved("input", dtype=dtype, shape=draw.pick("input.shape", menu, "shape"))


@case(f"{F}.pixel_shuffle", "(input, upscale_factor)", policy=policy.EXACT)
def pixel_shuffle(draw: Draw) -> Call:
    factor = draw.pick("upscale_factor", [2, 3, 1, invalid(0), invalid(-2)])
    channels = draw.size("channels", 2) * max(factor**2, 1)
    image = (channels, draw.size("height", 3), draw.size("width", 2))
    x = stack(draw, image, {"has an empty batch": edge((0, *image))})
    return Call(input=x, upscale_factor=factor)


@case(f"{F}.pixel_unshuffle", "(input, downscale_factor)", policy=policy.EXACT)
def pixel_unshuffle(draw: Draw) -> Call:
    factor = draw.pick("downscale_factor", [2, 3, 1, invalid(0), invalid(-2)])
    step = max(abs(factor), 1)
    sides = (draw.size("height", 3) * step, draw.size("width", 2) * step)
    # No empty batch: torch returns that in the shape it came in.
    x = stack(draw, (draw.size("channels", 2), *sides), {})
    return Call(input=x, downscale_factor=factor)


@case(f"{F}.channel_shuffle", "(input, groups)", policy=policy.EXACT)
def channel_shuffle(draw: Draw) -> Call:
    menu = {
        "is 4-d": (2, 6, 3, 2),
        "is 3-d": (2, 6, 3),
        "is 5-d": (1, 6, 2, 3, 2),
        "has an empty batch": edge((0, 6, 3, 2)),
        "is 2-d": invalid((2, 6)),
    }
    dtype = draw.dtype("input")
    x = draw.moved("input", dtype=dtype, shape=draw.pick("input.shape", menu, "shape"))
    return Call(input=x, groups=draw.pick("groups", [2, 3, 1, 6, invalid(4), invalid(0)]))
