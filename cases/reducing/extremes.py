"""The greatest and least elements, and where they are."""

import math

import numpy as np

from opdiff.declare import Call, Draw, Tensor, case, policy, recipe

from .operands import ORDERED, axes, keepdim_with, reduced


def counting(*shape: int) -> Tensor:
    return Tensor(np.arange(math.prod(shape), dtype="float32").reshape(shape), "float32")


def position(draw: Draw) -> Call:
    """torch documents the first of equal extremes, so positions compare exactly."""
    x = reduced(draw, ORDERED)
    return Call(input=x, dim=draw.axis("dim", x.ndim, optional=True), keepdim=draw.flag("keepdim"))


def extreme(draw: Draw) -> Call:
    x = reduced(draw, ORDERED)
    if draw.pick("other", {"is left out": False, "is given": True}):
        return Call(input=x, other=draw.operand("other", x, scalars=False))
    dim = draw.axis("dim", x.ndim, optional=True)
    return Call(input=x, dim=dim, keepdim=keepdim_with(draw, dim))


def extreme_value(draw: Draw) -> Call:
    x = reduced(draw, ORDERED)
    return Call(input=x, dim=axes(draw, x.ndim), keepdim=draw.flag("keepdim"))


POSITION = "(input, dim=None, keepdim=False)"
ARGMIN_PAGE = {
    "from MindSpore's page, 0-d input": Call(input=counting()),
    "from MindSpore's page, no dim": Call(input=counting(2, 3, 4)),
    "from MindSpore's page, keepdim": Call(input=counting(2, 4), dim=1, keepdim=True),
}
case(("torch.argmin", "torch.Tensor.argmin"), POSITION, examples=ARGMIN_PAGE)(position)
case("torch.argmax", POSITION)(position)

EXTREME = "(input, other=None, /, dim=None, keepdim=False)"
case("torch.max", EXTREME, policy=policy.EXACT)(extreme)
case("torch.min", EXTREME, policy=policy.EXACT)(extreme)

for name in ("max", "min"):
    case(f"torch.a{name}", "(input, dim=(), keepdim=False)", policy=policy.EXACT)(extreme_value)

case("torch.aminmax", POSITION, policy=policy.EXACT)(position)
recipe(
    ("torch.aminmax", "torch.Tensor.aminmax"),
    "paddle",
    "paddle.min(input, dim, keepdim), paddle.max(input, dim, keepdim)",
)
