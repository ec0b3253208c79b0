"""Order statistics: medians, k-th values, modes and quantiles."""

from collections.abc import Callable
from typing import Any

import numpy as np

from opdiff.declare import OMIT, Call, Draw, Tensor, case, dtypes, invalid, policy, recipe

from .operands import NAN_FREE, ORDERED, RANKS, keepdim_with, length, reduced, repeating

# torch does not say which of equal elements an index names, so it is judged by what it selects.
SELECT = """
axis, rows = dim or 0, np.atleast_1d(input)
shape = list(rows.shape)
shape[axis] = 1
values, indices = (part.reshape(shape) for part in result)
selected = np.take_along_axis(rows, indices, axis)
"""
SELECTED = f"{SELECT}values, selected"
MEDIAN = f"if dim is None:\n    return result{SELECTED}"
# Nor which of equally frequent values is the mode. If one is the most frequent, its count tells.
MOST_FREQUENT = f"{SELECT}(rows == values).sum(axis), selected == values"

NOT_EMPTY = {label: shape for label, shape in RANKS.items() if "empty" not in label}


def median(expects_nan: bool) -> Callable[[Draw], Call]:
    def generate(draw: Draw) -> Call:
        dtype = draw.dtype("input", dtypes.REAL)
        # The median of nothing is NaN, whose cast to an integer is undefined.
        menu = RANKS if dtype in dtypes.FLOATS else NOT_EMPTY
        x = reduced(draw, dtype, menu, expects_nan=expects_nan)
        dim = draw.axis("dim", x.ndim, optional=True)
        return Call(input=x, dim=dim, keepdim=keepdim_with(draw, dim))

    return generate


for name in ("median", "nanmedian"):
    declare = case(
        f"torch.{name}", "(input, dim=None, keepdim=False)", policy=policy.EXACT, view=MEDIAN
    )
    declare(median(expects_nan=name == "nanmedian"))


@case("torch.kthvalue", "(input, k, dim=-1, keepdim=False)", policy=policy.EXACT, view=SELECTED)
def kthvalue(draw: Draw) -> Call:
    x = reduced(draw, dtypes.REAL)
    dim = draw.axis("dim", x.ndim, optional=True)
    size = length(x, dim)
    ranks = {
        "is in the middle": (size + 1) // 2,
        "is 1": 1,
        "is the length": size,
        "is 0": invalid(0),
        "is above the length": invalid(size + 1),
    }
    return Call(input=x, k=draw.pick("k", ranks), dim=dim, keepdim=draw.flag("keepdim"))


recipe("torch.kthvalue", "paddle", "paddle.kthvalue(input, k, dim, keepdim)")


@case("torch.mode", "(input, dim=-1, keepdim=False)", policy=policy.EXACT, view=MOST_FREQUENT)
def mode(draw: Draw) -> Call:
    # NaN equals nothing, so it has no frequency.
    x = draw.tensor("input", dtype=ORDERED, shape=RANKS, values=NAN_FREE)
    dim = draw.axis("dim", x.ndim, optional=True)
    x = repeating(draw, x, -1 if dim is OMIT else dim)
    return Call(input=x, dim=dim, keepdim=draw.flag("keepdim"))


def fractions(draw: Draw, dtype: str) -> Any:
    """Each is exact in binary or far from every rank, so rounding never picks another element."""

    def tensor(values: Any) -> Tensor:
        return Tensor(dtypes.rounded(np.array(values), dtype), dtype)

    menu = {
        **{f"is {q}": q for q in (0.3137, 0.5, 0.75, 0.0, 1.0, 1)},
        "is a 0-d tensor": tensor(0.25),
        "is a tensor of one element": tensor([0.625]),
        "is a 1-d tensor": tensor([0.875, 0.0, 0.5, 0.3137, 1.0]),
        "is above 1": invalid(1.5),
        "is negative": invalid(-0.25),
        "is a 2-d tensor": invalid(tensor([[0.25, 0.5]])),
    }
    return draw.pick("q", menu)


def quantile(expects_nan: bool) -> Callable[[Draw], Call]:
    def generate(draw: Draw) -> Call:
        x = reduced(draw, ("float32", "float64"), expects_nan=expects_nan)
        methods = [OMIT, "linear", "lower", "higher", "midpoint", "nearest", invalid("cubic")]
        return Call(
            input=x,
            q=fractions(draw, x.dtype),
            dim=draw.axis("dim", x.ndim, optional=True),
            keepdim=draw.flag("keepdim"),
            interpolation=draw.pick("interpolation", methods),
        )

    return generate


QUANTILE = "(input, q, dim=None, keepdim=False, interpolation='linear')"
case("torch.quantile", QUANTILE)(quantile(expects_nan=False))
case("torch.nanquantile", QUANTILE)(quantile(expects_nan=True))
