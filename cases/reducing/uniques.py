"""The distinct elements or slices of a tensor."""

from typing import Any

import numpy as np

from opdiff.declare import OMIT, Call, Draw, Tensor, case, fills, invalid, policy

from .operands import NAN_FREE, ORDERED, RANKS, holding, reduced, repeating

# `sorted=False` leaves the order open, and nothing says which NaN an inverse index names.
IN_ORDER = """
values, *rest = result if isinstance(result, list) else [result]
axis = dim or 0
order = np.arange(values.shape[axis])
if values.size and not sorted:
    order = np.lexsort(np.moveaxis(values, axis, 0).reshape(order.size, -1).T)
rebuilt = [np.take(values, rest[0], axis)] if return_inverse else []
counts = [rest[-1][order]] if return_counts else []
[np.take(values, order, axis), *rebuilt, *counts]
"""
# One option, not a rank and a fill: the plan covers two choices at once, and `dim` is the other.
_SLICES = {"has any slices": False, "is 3-d with slices that begin alike": True}


def tied_at_first(x: Tensor, axis: int) -> Tensor:
    """`x` with slices that begin alike, and that their second elements alone put in reverse."""
    rising = np.sort(np.moveaxis(x.data, axis, -1))
    rising[0, 0] = rising[0, 0, 0]
    rising[0, 1] = rising[0, 1, ::-1].copy()
    return holding(x, np.moveaxis(rising, -1, axis).copy())


def repeats(draw: Draw) -> dict[str, Any]:
    dtype = draw.dtype("input", ORDERED)
    dim = draw.pick("dim", [OMIT, 0, 1, -1, invalid(6)])
    if dim is OMIT:
        x = reduced(draw, dtype)
    elif draw.pick("input.slices", _SLICES, "data"):
        x = draw.tensor("input", dtype=dtype, shape=(2, 3, 4), values=[fills.DISTINCT])
        x = tied_at_first(x, dim % x.ndim)
    else:
        # Slices that hold NaN have no order.
        x = draw.tensor("input", dtype=dtype, shape=RANKS, values=NAN_FREE)
    return {
        "input": repeating(draw, x, dim),
        "return_inverse": draw.flag("return_inverse"),
        "return_counts": draw.flag("return_counts"),
        "dim": dim,
    }


@case(
    "torch.unique",
    "(input, sorted=True, return_inverse=False, return_counts=False, dim=None)",
    policy=policy.EXACT,
    view=IN_ORDER,
)
def unique(draw: Draw) -> Call:
    return Call(**repeats(draw), sorted=draw.flag("sorted"))


@case(
    "torch.unique_consecutive",
    "(input, return_inverse=False, return_counts=False, dim=None)",
    policy=policy.EXACT,
    no_positions="By position, torch takes each of the two flags for the other.",
)
def unique_consecutive(draw: Draw) -> Call:
    return Call(**repeats(draw))
