"""The greatest and least elements, and where they are."""

import math

import numpy as np

from opdiff.declare import OMIT, Call, Draw, Tensor, case, dtypes, policy, port

ORDERED = (*dtypes.REAL, "bool")


def counting(*shape: int) -> Tensor:
    return Tensor(np.arange(math.prod(shape), dtype="float32").reshape(shape), "float32")


def position(draw: Draw) -> Call:
    """torch documents the first of equal extremes, so positions compare exactly."""
    x = draw.tensor("input", dtype=ORDERED)
    return Call(input=x, dim=draw.axis("dim", x.ndim, optional=True), keepdim=draw.flag("keepdim"))


def extreme(draw: Draw) -> Call:
    x = draw.tensor("input", dtype=ORDERED)
    if draw.pick("other", {"is left out": False, "is given": True}):
        return Call(input=x, other=draw.operand("other", x, scalars=False))
    dim = draw.axis("dim", x.ndim, optional=True)
    return Call(input=x, dim=dim, keepdim=draw.flag("keepdim") if isinstance(dim, int) else OMIT)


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
    port(
        f"torch.{name}",
        f"paddle.{name}",
        fix=f"""
        rest = [other] if other is not None else [] if dim is None else [dim, keepdim]
        paddle.compat.{name}(input, *rest)
        """,
    )

ARGMIN_FIX = """
flat = dim is None
index = mindspore.ops.argmin(input.reshape(-1) if flat else input, 0 if flat else dim, keepdim)
index.reshape((1,) * input.ndim * keepdim if flat else index.shape).astype(mindspore.int64)
"""
port("torch.argmin", "mindspore.ops.argmin", fix=ARGMIN_FIX)
port("torch.Tensor.argmin", "mindspore.Tensor.argmin", fix=ARGMIN_FIX)
