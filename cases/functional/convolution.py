"""Convolutions, and the sliding blocks that they are made of."""

import math
from collections.abc import Callable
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
    extra,
    fills,
    invalid,
    policy,
    port,
)

from .common import IMAGE_SIDES, SUMMED, F, bias, images, per_axis, weights

CHANNELS = 4


def signal(draw: Draw, rank: int) -> Tensor:
    """The number of channels is fixed, so that every choice of `groups` divides it."""
    lengths = (8, 7, 5)[:rank]
    menu = {
        "is batched": (2, *lengths),
        "has equal odd sides": (1, *(7,) * rank),
        "has equal even sides": (1, *(6,) * rank),
        "has no batch axis": lengths,
        "has a long axis": (1, *lengths[1:], 101),
        "has a size-1 axis": (2, *lengths[:-1], 1),
        "has an image's size": extra((1, *IMAGE_SIDES[rank])),
        "has an empty batch": edge((0, *lengths)),
    }
    dtype = draw.dtype("input", (*dtypes.FLOATS, "int64", "complex64"))
    outer = draw.shape("input", menu, least=3)
    shape = (*outer[:-rank], CHANNELS, *outer[-rank:])
    return draw.tensor("input", dtype=dtype, shape=shape, values=SUMMED)


def kernel(draw: Draw, lengths: Shape) -> Shape:
    rank = len(lengths)
    menu: dict[str, Any] = {
        "has an odd kernel": (3,) * rank,
        "has an even kernel": (2,) * rank,
        "has a kernel of size 1": (1,) * rank,
        "has a kernel of another size": (4, 3, 2)[:rank],
        "spans the input": tuple(min(n, 9) for n in lengths),
    }
    # Over an axis of size 1 the kernel is cut to fit.
    sizes = draw.pick("weight.shape", menu, "shape")
    return tuple(1 if n == 1 else k for k, n in zip(sizes, lengths, strict=True))


def stride(draw: Draw, rank: int) -> Any:
    menu = {"is left out": OMIT, "is 1": 1, "is 2": 2, "is a tuple": (2, 3, 1)[:rank]}
    return draw.pick("stride", {**menu, "is above the kernel size": 5, "is 0": invalid(0)})


def dilation(draw: Draw, rank: int) -> Any:
    menu = {"is left out": OMIT, "is 1": 1, "is 2": 2, "is a tuple": (3, 1, 2)[:rank]}
    return draw.pick("dilation", {**menu, "is negative": invalid(-1)})


def padding(draw: Draw, rank: int, *names: str) -> Any:
    menu = {"is left out": OMIT, "is 0": 0, "is 1": 1, "is a tuple": (2, 0, 1)[:rank]}
    menu |= {f"is {name!r}": name for name in names}
    return draw.pick("padding", {**menu, "is the kernel size": 3, "is negative": invalid(-1)})


def convolution(rank: int, transposed: bool = False) -> Callable[[Draw], Call]:
    def generate(draw: Draw) -> Call:
        x = signal(draw, rank)
        menu = {"is left out": OMIT, "is 1": 1, "is 2": 2, "is the number of channels": CHANNELS}
        groups = draw.pick("groups", {**menu, "does not divide the channels": invalid(3)})
        count = 1 if groups is OMIT else groups
        widths = {"doubles the channels": 2 * CHANNELS, "keeps the channels": CHANNELS}
        out = draw.pick("weight.channels", widths, "shape")
        head = (CHANNELS, out // count) if transposed else (out, CHANNELS // count)
        steps, gaps = stride(draw, rank), dilation(draw, rank)
        return Call(
            input=x,
            weight=weights(draw, "weight", x.dtype, (*head, *kernel(draw, x.shape[-rank:]))),
            bias=bias(draw, x.dtype, out),
            stride=steps,
            padding=padding(draw, rank, *() if transposed else ("same", "valid")),
            output_padding=output_padding(draw, rank, steps, gaps) if transposed else OMIT,
            dilation=gaps,
            groups=groups,
        )

    return generate


def output_padding(draw: Draw, rank: int, steps: Any, gaps: Any) -> Any:
    """torch takes it if it is below the stride or below the dilation."""
    strides = per_axis(steps, rank, 1)
    menu: dict[str, Any] = {"is left out": OMIT, "is 0": 0}
    if min(map(max, strides, per_axis(gaps, rank, 1))) > 1:
        menu["is 1"] = 1
    if max(strides) > 1:
        menu["is one below each stride"] = tuple(step - 1 for step in strides)
    return draw.pick("output_padding", {**menu, "exceeds the stride": invalid(7)})


for n in (1, 2, 3):
    case(
        (f"{F}.conv{n}d", f"torch.conv{n}d"),
        "(input, weight, bias=None, stride=1, padding=0, dilation=1, groups=1)",
    )(convolution(n))
    case(
        f"{F}.conv_transpose{n}d",
        "(input, weight, bias=None, stride=1, padding=0, output_padding=0, groups=1, dilation=1)",
    )(convolution(n, transposed=True))


BLOCKS = "kernel_size, dilation=1, padding=0, stride=1"


def blocks(draw: Draw) -> dict[str, Any]:
    kernels = {"is 3": 3, "is 2": 2, "is 1": 1, "is a tuple": (2, 3), "is a list": [3, 2]}
    return {
        "kernel_size": draw.pick("kernel_size", {**kernels, "exceeds the input": invalid(12)}),
        "dilation": dilation(draw, 2),
        "padding": padding(draw, 2),
        "stride": stride(draw, 2),
    }


@case(f"{F}.unfold", f"(input, {BLOCKS})", policy=policy.EXACT)
def unfold(draw: Draw) -> Call:
    x = images(draw, 2, (*dtypes.FLOATS, "bool", "complex64"), fills.MOVED, signed=False)
    return Call(input=x, **blocks(draw))


@case(f"{F}.fold", f"(input, output_size, {BLOCKS})")
def fold(draw: Draw) -> Call:
    sizes = {"is a tuple": (8, 7), "is a list": [7, 9], "is square": (7, 7), "is an int": 8}
    size, window = draw.pick("output_size", sizes), blocks(draw)
    defaults = {"kernel_size": 1, "dilation": 1, "padding": 0, "stride": 1}
    kernels, *others = (per_axis(window[name], 2, usual) for name, usual in defaults.items())
    count = math.prod(
        max((n + 2 * pad - spacing * (k - 1) - 1) // max(step, 1) + 1, 1)
        for n, k, spacing, pad, step in zip(per_axis(size, 2, 1), kernels, *others, strict=True)
    )
    area = math.prod(kernels)
    menu = {
        "is batched": (2, 3 * area, count),
        "has one channel": (1, area, count),
        "has no batch axis": (2 * area, count),
        "has an empty batch": edge((0, area, count)),
        "has a block too many": invalid((1, area, count + 1)),
    }
    dtype = draw.dtype("input", (*dtypes.FLOATS, "complex64"))
    shape = draw.pick("input.shape", menu, "shape")
    x = draw.tensor("input", dtype=dtype, shape=shape, values=SUMMED)
    return Call(input=x, output_size=size, **window)


# MindSpore's page asks for the size as a tensor of two elements.
port(
    f"{F}.fold",
    "mindspore.ops.fold",
    call="""
    size = mindspore.Tensor(np.broadcast_to(output_size, 2).astype("int32"))
    $api(input, size, kernel_size, $given(dilation, padding, stride))
    """,
)
