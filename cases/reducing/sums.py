"""Sums, means and products."""

from typing import Any

import numpy as np

from opdiff.declare import Call, Draw, Spread, Tensor, case, dtypes, invalid, policy

from .operands import (
    INEXACT,
    LARGE,
    LONG,
    accumulated,
    axes,
    holding,
    keepdim_with,
    reduced,
)

REDUCTION = "(input, dim=None, keepdim=False, dtype=None)"
AVERAGED = ("float32", "float64", "float16", "bfloat16", "complex64")


def in_any_order(x: Tensor) -> Tensor:
    """Huge terms get one sign. With both, whether a sum overflows depends on its order."""
    if x.dtype not in dtypes.FLOATS or x.dtype == "float16":
        return x
    is_huge = np.isfinite(x.data) & (abs(x.data) > dtypes.largest(x.dtype) / 1e6)
    return holding(x, abs(x.data)) if is_huge.any() and (x.data > 0).any() else x


@case("torch.sum", REDUCTION)
def total(draw: Draw) -> Call:
    x, dtype = accumulated(draw, shape=LONG)
    dim = axes(draw, x.ndim)
    return Call(input=in_any_order(x), dim=dim, keepdim=keepdim_with(draw, dim), dtype=dtype)


@case("torch.mean", REDUCTION)
def mean(draw: Draw) -> Call:
    x, dtype = accumulated(draw, into=AVERAGED, shape=LONG)
    dim = axes(draw, x.ndim)
    return Call(input=in_any_order(x), dim=dim, keepdim=keepdim_with(draw, dim), dtype=dtype)


@case("torch.nansum", REDUCTION)
def nansum(draw: Draw) -> Call:
    x, dtype = accumulated(draw, shape=LONG, expects_nan=True)
    dim = axes(draw, x.ndim)
    return Call(input=in_any_order(x), dim=dim, keepdim=draw.flag("keepdim"), dtype=dtype)


@case("torch.nanmean", REDUCTION)
def nanmean(draw: Draw) -> Call:
    x, dtype = accumulated(draw, INEXACT, dtypes.FLOATS, LONG, expects_nan=True)
    dim = axes(draw, x.ndim)
    return Call(input=in_any_order(x), dim=dim, keepdim=draw.flag("keepdim"), dtype=dtype)


@case("torch.prod", REDUCTION)
def prod(draw: Draw) -> Call:
    x, dtype = accumulated(draw, shape=LARGE, near=1)
    dim = draw.axis("dim", x.ndim, optional=True)
    return Call(input=x, dim=dim, keepdim=keepdim_with(draw, dim), dtype=dtype)


@case(
    ("torch.logsumexp", "torch.special.logsumexp"),
    "(input, dim, keepdim=False)",
    policy=policy.LOG_PROBABILITY,
)
def logsumexp(draw: Draw) -> Call:
    x = reduced(draw, shape=LARGE)
    return Call(input=x, dim=axes(draw, x.ndim, optional=False), keepdim=draw.flag("keepdim"))


@case("torch.Tensor.sum_to_size", "(input, size)")
def sum_to_size(draw: Draw) -> Call:
    x = in_any_order(reduced(draw))
    menu: dict[str, Any] = {}
    if x.ndim:
        menu["has 1 on the last axis"] = (*x.shape[:-1], 1)
        menu["has 1 on the first axis"] = (1, *x.shape[1:])
        menu["is all ones"] = (1,) * x.ndim
        menu["does not broadcast"] = invalid((*x.shape[:-1], x.shape[-1] + 2))
    if x.ndim > 1:
        menu["has fewer axes"] = x.shape[1:]
        menu["has fewer axes and a 1"] = (*x.shape[1:-1], 1)
    menu |= {"is the input's": x.shape, "is ()": (), "has more axes": invalid((2, *x.shape))}
    size = draw.pick("size", menu)
    forms = {"is a tuple": tuple, "is a list": list, "is separate numbers": Spread}
    return Call(input=x, size=draw.pick("size.form", forms)(size) if size else size)
