"""Max pooling and its inverse."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    Shape,
    Tensor,
    alone,
    case,
    dtypes,
    edge,
    fills,
    invalid,
    policy,
)

from .common import F, images, per_axis
from .windows import adaptive_size, padding, window

VALUES = (fills.DISTINCT, fills.TIES, fills.HUGE, fills.INFINITY, fills.NAN_FIRST, fills.NAN_INSIDE)
INDICES = {"return_indices": "return_mask"}


def selected(rank: int) -> str:
    """A view. torch does not say which of equal maxima it points at, so indices are looked up."""
    return f"""
    if return_indices and input.size:
        planes = input.reshape(*input.shape[:-{rank}], -1)
        indices = result[1].reshape(*planes.shape[:-1], -1).astype("int64")
        inside = (indices >= 0) & (indices < planes.shape[-1])
        found = np.take_along_axis(planes, np.where(inside, indices, 0), -1)
        result = {{"values": result[0], "input at indices": found, "indices in range": inside}}
    result
    """


def _or_all_nan(draw: Draw, x: Tensor) -> Tensor:
    """A window without a number has no maximum for the backward pass to point at."""
    menu = {"has numbers": False, "is all NaN": edge(True)}
    if x.dtype == "float32" and x.data.size and draw.pick("input.numbers", menu, "data"):
        return Tensor(np.full_like(x.data, np.nan), x.dtype, x.transposed)
    return x


def max_pool(rank: int, has_indices: bool) -> Callable[[Draw], Call]:
    def generate(draw: Draw) -> Call:
        x = images(draw, rank, (*dtypes.FLOATS, "int64", "int32", "uint8"), VALUES)
        x = _or_all_nan(draw, x)
        dilations = {"is left out": OMIT, "is 1": 1, "is 2": 2, "is a tuple": (2, 1, 1)[:rank]}
        return Call(
            input=x,
            **window(draw, x.shape[-rank:]),
            padding=padding(draw, rank),
            dilation=draw.pick("dilation", {**dilations, "is 0": invalid(0)}),
            return_indices=draw.flag("return_indices") if has_indices else OMIT,
        )

    return generate


def adaptive_max_pool(rank: int) -> Callable[[Draw], Call]:
    def generate(draw: Draw) -> Call:
        x = images(draw, rank, values=VALUES)
        size = adaptive_size(draw, x.shape[-rank:], allow_none=rank > 1)
        return Call(input=x, output_size=size, return_indices=draw.flag("return_indices"))

    return generate


def unpooled_size(draw: Draw, outer: Shape, lengths: Shape, strides: Shape) -> tuple[Any, Shape]:
    """The `output_size` argument, and the lengths that the result then has."""
    longer = tuple(n + step - 1 for n, step in zip(lengths, strides, strict=True))
    far = tuple(n + 9 for n in lengths)
    menu = {
        "is left out": (OMIT, lengths),
        "is the default": (lengths, lengths),
        "is larger": (longer, longer),
        "includes the channels": ([*outer, *longer], longer),
        "is too large": invalid((far, lengths)),
    }
    size, lengths = draw.pick("output_size", menu)
    return size, lengths


def max_unpool(rank: int) -> Callable[[Draw], Call]:
    def generate(draw: Draw) -> Call:
        sides = (4, 3, 5)[:rank]
        menu = {
            "is batched": (2, 3, *sides),
            "has equal sides": (1, 2, *(3,) * rank),
            "has no batch axis": (2, *sides),
            "has an empty batch": edge((0, 2, *sides)),
        }
        x = draw.moved("input", dtype=dtypes.FLOATS, shape=menu)
        outer, sides = x.shape[:-rank], x.shape[-rank:]
        kernel = draw.pick("kernel_size", {"is 2": 2, "is 3": 3, "is a tuple": (3, 2, 4)[:rank]})
        menu = {"is left out": OMIT, "is 1": 1, "is 2": 2, "is a tuple": (2, 3, 1)[:rank]}
        stride = draw.pick("stride", {**menu, "is above the kernel size": 4})
        pad = draw.pick("padding", {"is left out": OMIT, "is 1": 1, "is a tuple": (1, 0, 1)[:rank]})
        strides = per_axis(stride, rank, kernel)
        axes = zip(sides, per_axis(kernel, rank, 1), strides, per_axis(pad, rank, 0), strict=True)
        natural = tuple((n - 1) * step + k - 2 * p for n, k, step, p in axes)
        size, lengths = unpooled_size(draw, outer, natural, strides)

        # Which of two writes to one place wins is unspecified. Overlapping windows repeat an
        # index together with its value, and so does this.
        planes, room = math.prod(outer), max(math.prod(lengths), 1)
        sources = np.arange(math.prod(sides)) % room
        places = np.argsort(draw.integers("indices", (planes, room), planes * room), kind="stable")
        data = x.data.reshape(planes, sources.size)[:, sources].reshape(x.shape)
        shifts = {"is in range": 0, "is out of range": invalid(room), "is negative": invalid(-room)}
        indices = places[:, sources] + draw.pick("indices.values", shifts, "data")
        return Call(
            input=Tensor(data, x.dtype, x.transposed),
            indices=Tensor(indices.reshape(x.shape).astype("int64"), "int64"),
            kernel_size=kernel,
            stride=stride,
            padding=pad,
            output_size=size,
        )

    return generate


WINDOW = "input, kernel_size, stride=None, padding=0, dilation=1, ceil_mode=False"
for n in (1, 2, 3):
    judged: dict[str, Any] = {"policy": policy.EXACT, "synonyms": INDICES, "view": selected(n)}
    case(f"{F}.max_pool{n}d", f"({WINDOW}, return_indices=False)", **judged)(max_pool(n, True))
    case(f"torch.max_pool{n}d", f"({WINDOW})", policy=policy.EXACT)(max_pool(n, False))
    case(f"{F}.adaptive_max_pool{n}d", "(input, output_size, return_indices=False)", **judged)(
        adaptive_max_pool(n)
    )
    case(
        f"{F}.max_unpool{n}d",
        "(input, indices, kernel_size, stride=None, padding=0, output_size=None)",
        policy=policy.EXACT,
    )(max_unpool(n))


def fractional_max_pool(rank: int) -> Callable[[Draw], Call]:
    def generate(draw: Draw) -> Call:
        sides = (9, 7, 6)[:rank]
        menu = {"is batched": (1, 2, *sides), "has no batch axis": alone((2, *sides))}
        dtype = draw.dtype("input", ("float32", "float64"))
        x = draw.plain("input", dtype, draw.shape("input", menu, least=6))
        sizes = {"is a tuple": (4, 3, 3)[:rank], "is an int": 3, "is left out": alone(OMIT)}
        size = draw.pick("output_size", {**sizes, "exceeds the input": invalid(12)})
        planes = x.shape[:-rank] if x.ndim == rank + 2 else (1, *x.shape[:-rank])
        samples = alone(draw.plain("_random_samples", dtype, (*planes, rank), (0.05, 0.95)))
        return Call(
            input=x,
            kernel_size=draw.pick("kernel_size", {"is 2": 2, "is a tuple": (3, 2, 1)[:rank]}),
            output_size=size,
            output_ratio=0.5 if size is OMIT else OMIT,
            return_indices=draw.pick("return_indices", [OMIT, True]),
            _random_samples=draw.pick(
                "_random_samples", {"is left out": OMIT, "is given": samples}
            ),
        )

    return generate


for n in (2, 3):
    case(
        f"{F}.fractional_max_pool{n}d",
        "(input, kernel_size, output_size=None, output_ratio=None, return_indices=False, "
        "_random_samples=None)",
        policy=policy.RANDOM,
        synonyms=INDICES,
        view="np.stack(result) if return_indices else result",
    )(fractional_max_pool(n))
