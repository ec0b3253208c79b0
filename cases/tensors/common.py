"""Inputs that several modules of this family draw."""

from typing import Any

from opdiff.declare import Call, Draw, Tensor, dtypes, edge, fills

NUMPY_DTYPES = tuple(dtype for dtype in dtypes.ALL if dtype != "bfloat16")


def described(draw: Draw, name: str = "input", **options: Any) -> Tensor:
    """A tensor of which only the dtype, shape and layout matter."""
    return draw.tensor(name, values=(fills.DISTINCT,), signed=False, **options)


def any_tensor(draw: Draw) -> Call:
    return Call(input=described(draw))


def moved_tensor(draw: Draw) -> Call:
    return Call(input=draw.moved("input"))


def numbers(draw: Draw, name: str) -> Any:
    """A Python number to fill with. torch raises where the dtype cannot hold it."""
    usual = [2.5, 7, True, -3, 0.1, 1 + 2j, 0, -1e9, float("-inf")]
    extremes = [2**40 + 1, 1e-8, float("inf"), float("nan")]
    return draw.pick(name, [*usual, *map(edge, extremes)])


def castable(draw: Draw, name: str, dtype: str, to: str, **options: Any) -> Tensor:
    """A tensor whose cast is defined: a float that the integer cannot hold is undefined in C."""
    if to not in dtypes.INTEGERS or not dtypes.is_inexact(dtype):
        return draw.tensor(name, dtype=dtype, **options)
    x = draw.tensor(name, dtype=dtype, values=fills.FINITE, signed=to != "uint8", **options)
    # These fills stay under 2**7, so the scaled values nearly fill the integer's range.
    scale = {"int64": 2.0**55, "int32": 2.0**23, "int16": 2.0**7}.get(to)
    if not scale or not x.data.size or (dtype == "float16" and to != "int16"):
        return x
    menu = {"is not scaled": 1.0, "is scaled up to the integer's range": edge(scale)}
    scaled = x.data * draw.pick(f"{name}.scale", menu, "data")
    return Tensor(dtypes.rounded(scaled, dtype), dtype, x.transposed)


def shared(draw: Draw, name: str) -> Any:
    """The argument to overwrite after the call, which shows whether the result is a copy."""
    menu = {"is left alone": None, "is overwritten after the call": name}
    return draw.pick(f"{name}.afterwards", menu)


def is_plain(x: Tensor) -> bool:
    """Whether every framework can overwrite it, so that a failure is not the probe's own."""
    return x.dtype == "float32" and x.ndim > 0 and x.data.size > 0 and not x.transposed
