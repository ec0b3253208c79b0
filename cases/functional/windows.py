"""The arguments that place a pooling window."""

from typing import Any

from opdiff.declare import OMIT, Draw, Shape, edge, invalid


def window(draw: Draw, lengths: Shape) -> dict[str, Any]:
    rank = len(lengths)
    kernels = {"is 3": 3, "is 2": 2, "is 1": 1, "is a tuple": (3, 2, 4)[:rank]}
    kernels |= {"spans the input": lengths, "exceeds the input": invalid(30)}
    strides = {"is left out": OMIT, "is 1": 1, "is 2": 2, "is a tuple": (2, 3, 1)[:rank]}
    # With these, ceil_mode reaches a last window that starts at, or beyond, the end of the input.
    strides |= {"is just above the kernel size": 4, "is above the kernel size": 5}
    return {
        "kernel_size": draw.pick("kernel_size", kernels),
        "stride": draw.pick("stride", {**strides, "is 0": invalid(0)}),
        "ceil_mode": draw.flag("ceil_mode"),
    }


def padding(draw: Draw, rank: int) -> Any:
    menu = {"is left out": OMIT, "is 0": 0, "is 1": 1, "is a tuple": (1, 0, 1)[:rank]}
    return draw.pick("padding", {**menu, "exceeds half the kernel": invalid(6)})


def adaptive_size(draw: Draw, lengths: Shape, allow_none: bool) -> Any:
    rank = len(lengths)
    menu: dict[str, Any] = {
        "divides the input": max(n for n in (1, 2, 3, 4) if lengths[0] % n == 0),
        "is 5": 5,
        "is 1": 1,
        "is a tuple": (3, 4, 2)[:rank],
        "is a list": [6, 1, 3][:rank],
        "is a tuple of ones": (1,) * rank,
        "is the input's size": lengths,
        "exceeds the input": 11,
        "is 0": edge(0),
        "is negative": invalid(-1),
    }
    if rank > 1:
        # One int rarely divides every axis.
        menu["divides the input"] = tuple(n if n % 2 else n // 2 for n in lengths)
    if allow_none:
        menu["has None"] = (None, 3, None)[:rank]
    return draw.pick("output_size", menu)
