"""Reductions that only ask whether an element is zero."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from opdiff.declare import Call, Draw, Tensor, case, dtypes, fills

from .operands import MODERATE, RANKS, axes, holding

BOOL_FIRST = ("bool", *(dtype for dtype in dtypes.ALL if dtype != "bool"))
NONZERO = [
    label for label in (*MODERATE, fills.HUGE, "is the lowest integer") if label != fills.ZEROS
]
FEW_ZEROS, MOSTLY_ZERO = "has a few zeros", "is mostly zero"


def with_zeros(draw: Draw, among: Sequence[str], usual: str) -> Tensor:
    """`usual` names the share of zeros at which some slices answer True and others False."""
    dtype, shape = draw.dtype("input", among), draw.shape("input", RANKS)
    count = math.prod(shape)
    if not count:
        return draw.plain("input", dtype, shape)
    few = draw.integers("input.zeros", shape, 7) == 6
    last = np.arange(count).reshape(shape) == count - 1
    menu = {
        FEW_ZEROS: few,
        MOSTLY_ZERO: ~few,
        "has no zeros": np.zeros(shape, bool),
        "is all zero": np.ones(shape, bool),
        "is zero only at the end": last,
        "is zero except at the end": ~last,
    }
    zeros = draw.pick("input.zeros", {usual: menu[usual], **menu}, "data")
    if dtype == "bool":
        layouts = {"is contiguous": False, "is not contiguous": True}
        transposed = len(shape) > 1 and draw.pick("input.layout", layouts, "data")
        return Tensor(np.asarray(~zeros), dtype, transposed)
    x = draw.tensor("input", dtype=dtype, shape=shape, values=NONZERO)
    return holding(x, np.where(zeros & np.isfinite(x.data), 0, x.data))


def quantifier(usual: str) -> Callable[[Draw], Call]:
    def generate(draw: Draw) -> Call:
        x = with_zeros(draw, BOOL_FIRST, usual)
        return Call(input=x, dim=axes(draw, x.ndim), keepdim=draw.flag("keepdim"))

    return generate


case("torch.all", "(input, dim=None, keepdim=False)")(quantifier(FEW_ZEROS))
case("torch.any", "(input, dim=None, keepdim=False)")(quantifier(MOSTLY_ZERO))


@case("torch.count_nonzero", "(input, dim=None)")
def count_nonzero(draw: Draw) -> Call:
    x = with_zeros(draw, dtypes.ALL, FEW_ZEROS)
    return Call(input=x, dim=axes(draw, x.ndim))
