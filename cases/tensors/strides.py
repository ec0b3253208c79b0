"""How a tensor, or a slice of it, lies in memory."""

from collections.abc import Callable
from typing import Any

from opdiff.declare import OMIT, Call, Draw, Tensor, case, policy, port, recipe

from .common import described, is_plain, shared

# The stride of an axis of length 0 or 1 is arbitrary, so no slice of these has one.
STRIDED = {"is 2-d": (4, 6), "is 1-d": (7,), "is 3-d": (4, 6, 5), "is 4-d": (4, 2, 3, 5)}
Generator = Callable[[Draw], Call]
SLICED = "part = input if index is None else input[index]\n"


def index_of(draw: Draw, x: Tensor) -> Any:
    slices = {
        "is left out": OMIT,
        "drops the first row": slice(1, None),
        "drops the first column": (..., slice(1, None)),
        "takes every other column": (..., slice(None, None, 2)),
    }
    return draw.pick("index", slices) if x.ndim and x.data.size else OMIT


def strided(draw: Draw) -> Call:
    x = described(draw, shape=draw.shape("input", STRIDED, least=3))
    return Call(input=x, index=index_of(draw, x))


def on_a_slice(api: str, code: str, parameters: str = "") -> Callable[[Generator], Generator]:
    signature = f"(input, index=None{parameters})"
    return case(api, signature, policy=policy.EXACT, script=SLICED + code)


MADE_CONTIGUOUS = "packed = part.contiguous()\npacked, packed.is_contiguous()"


@on_a_slice("torch.Tensor.contiguous", MADE_CONTIGUOUS)
def contiguous(draw: Draw) -> Call:
    x = draw.moved("input")
    call = Call(input=x, index=index_of(draw, x))
    # Whether a slice is a view is the matter of indexing.
    whole = is_plain(x) and "index" not in call.arguments
    return call.then_overwrite(shared(draw, "input") if whole else None)


@on_a_slice("torch.Tensor.is_contiguous", "part.is_contiguous()")
def is_contiguous(draw: Draw) -> Call:
    x = described(draw)
    return Call(input=x, index=index_of(draw, x))


recipe("torch.Tensor.contiguous", "paddle", SLICED + MADE_CONTIGUOUS)
# Paddle's own answer counts axes of length 1 and empty tensors, which torch ignores.
IN_ORDER = """\
axes = zip(part.shape, part.get_strides(), np.empty(part.shape, "int8").strides)
part.size == 0 or all(length == 1 or stride == packed for length, stride, packed in axes)
"""
recipe("torch.Tensor.is_contiguous", "paddle", SLICED + IN_ORDER)


@on_a_slice(
    "torch.Tensor.stride", "part.stride() if dim is None else part.stride(dim)", ", dim=None"
)
def stride(draw: Draw) -> Call:
    arguments = strided(draw).arguments
    return Call(**arguments, dim=draw.axis("dim", arguments["input"].ndim, optional=True))


port(
    "torch.Tensor.stride",
    "paddle.Tensor.get_strides",
    call=SLICED + "part.get_strides() if dim is None else part.get_strides()[dim]",
)
on_a_slice("torch.Tensor.storage_offset", "part.storage_offset()")(strided)
# An address is arbitrary, but its distance from another in the same storage is not.
on_a_slice("torch.Tensor.data_ptr", "part.data_ptr() - input.data_ptr()")(strided)
on_a_slice("torch.Tensor.dim_order", "part.dim_order()")(strided)
recipe(
    "torch.Tensor.dim_order",
    "paddle",
    SLICED + "sorted(range(part.ndim), key=lambda axis: -part.get_strides()[axis])",
)
