"""Padding layers."""

import math
from collections.abc import Callable
from typing import Any

from opdiff.declare import OMIT, Call, Draw, Shape, case, dtypes, edge, invalid, policy, port

from .common import NN

DTYPES = (*dtypes.FLOATS, "int64", "int32", "uint8", "bool", "complex64")


def amounts(draw: Draw, sides: Shape) -> Any:
    """Two numbers for each padded axis, the last axis first."""
    count, last = 2 * len(sides), sides[-1]
    rest = (0,) * (count - 2)
    menu = {
        "is uneven": (1, 2, 2, 0, 0, 1)[:count],
        "is an int": 2,
        "is 0": 0,
        "is a list": [2, 1, 0, 1, 1, 0][:count],
        "is negative": (-1, 0, 0, -1, -1, -1)[:count],
        "has both signs": (2, -1, -1, 1, 0, 1)[:count],
        "is one below the axis's length": (last - 1, last - 1, *rest),
        "is the axis's length": (last, 0, *rest),
        "exceeds the axis's length": (1, last + 2, *rest),
        "has an odd length": invalid((1,) * (count + 1)),
    }
    return draw.pick("padding", menu)


def fill_value(draw: Draw, dtype: str) -> Any:
    """Only values that the dtype holds: converting any other is undefined."""
    options: list[Any] = [1.0, 1, 0]
    if dtypes.is_inexact(dtype):
        options = [3.5, *options, 0.1, -math.inf]
    if dtype in ("int64", "int32", "float64"):
        options.append(2**24 + 1)
    return draw.pick("value", options)


def padded(kind: str, rank: int) -> Callable[[Draw], Call]:
    def generate(draw: Draw) -> Call:
        sides = (4, 5, 6)[:rank]
        menu = {
            "is batched": (2, 3, *sides),
            "has no batch axis": (2, *sides),
            "has equal sides": (1, 2, *(4,) * rank),
            "has a long axis": (1, 1, *sides[1:], 101),
            "has an empty batch": edge((0, 3, *sides)),
        }
        if kind in ("Constant", "Zero"):
            menu |= {"has only the padded axes": sides, "has an axis more": (2, 1, 3, *sides)}
        dtype, shape = draw.dtype("input", DTYPES), draw.shape("input", menu, least=3)
        return Call(
            input=draw.moved("input", dtype=dtype, shape=shape),
            padding=amounts(draw, shape[-rank:]),
            value=fill_value(draw, dtype) if kind == "Constant" else OMIT,
        )

    return generate


for n in (1, 2, 3):
    for name in ("Constant", "Zero", "Reflection", "Replication", "Circular"):
        signature = f"(padding{', value' * (name == 'Constant')})(input)"
        case(f"{NN}.{name}Pad{n}d", signature, policy=policy.EXACT)(padded(name, n))
    # The older tables name Paddle's general layer, and their pages give the mode.
    general = f"paddle.nn.Pad{n}D"
    port(f"{NN}.ConstantPad{n}d", general, call="$api(padding, value=value)(input)")
    port(f"{NN}.ReflectionPad{n}d", general, call='$api(padding, mode="reflect")(input)')
    port(f"{NN}.ReplicationPad{n}d", general, call='$api(padding, mode="replicate")(input)')
port(f"{NN}.CircularPad3d", "paddle.nn.Pad3D", call='$api(padding, mode="circular")(input)')
