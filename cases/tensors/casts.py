"""Changing a tensor's dtype."""

from functools import partial
from typing import Any

from opdiff.declare import OMIT, Call, Draw, DType, case, dtypes, policy, port

from .common import castable, is_plain

METHODS = {
    "float": "float32",
    "double": "float64",
    "half": "float16",
    "bfloat16": "bfloat16",
    "long": "int64",
    "int": "int32",
    "short": "int16",
    "char": "int8",
    "byte": "uint8",
    "bool": "bool",
    "cfloat": "complex64",
    "cdouble": "complex128",
}


def cast(to: str, draw: Draw) -> Call:
    return Call(input=castable(draw, "input", draw.dtype("input"), to))


for method, result_dtype in METHODS.items():
    api = f"torch.Tensor.{method}"
    case(api, "(input)", policy=policy.EXACT)(partial(cast, result_dtype))
    port(api, "paddle.Tensor.astype", call=f'input.astype("{result_dtype}")')


def two_dtypes(draw: Draw, name: str) -> tuple[str, str]:
    """The dtypes before and after. The plainest cast changes the dtype."""
    before = draw.dtype("input")
    menu = {f"is {dtype}": dtype for dtype in ("float64", *dtypes.ALL)}
    return before, draw.pick(name, menu, "dtype")


@case(
    "torch.Tensor.to",
    "(input, other=None, /, dtype=None, non_blocking=False, copy=False)",
    policy=policy.EXACT,
)
def to(draw: Draw) -> Call:
    before, after = two_dtypes(draw, "result.dtype")
    forms = {
        "is a dtype": (DType(after), OMIT),
        "is left out for dtype=": (OMIT, DType(after)),
        "is a tensor": (draw.plain("other", after, (2,)), OMIT),
        "is a device, with dtype=": ("cpu", DType(after)),
        "is a device alone": ("cpu", OMIT),
    }
    other, dtype = draw.pick("other", forms)
    x = castable(draw, "input", before, after)
    copies: dict[str, Any] = {
        "is left out": (OMIT, None),
        "is True": (True, None),
        "is False": (False, None),
    }
    if is_plain(x):
        copies["is True, and input is then overwritten"] = (True, "input")
        copies["is left out, and input is then overwritten"] = (OMIT, "input")
    copy, overwritten = draw.pick("copy", copies)
    non_blocking = draw.flag("non_blocking")
    call = Call(input=x, other=other, dtype=dtype, non_blocking=non_blocking, copy=copy)
    return call.then_overwrite(overwritten)


# Without a dtype it returns the name of a class, which each framework spells its own way.
@case("torch.Tensor.type", "(input, dtype, non_blocking=False)", policy=policy.EXACT)
def type_(draw: Draw) -> Call:
    before, after = two_dtypes(draw, "dtype")
    x = castable(draw, "input", before, after)
    return Call(input=x, dtype=DType(after), non_blocking=draw.flag("non_blocking"))


# Paddle's is a property, which ported code still calls.
port("torch.Tensor.type", "paddle.Tensor.type", call="input.type(dtype)")


@case("torch.Tensor.type_as", "(input, other)", policy=policy.EXACT)
def type_as(draw: Draw) -> Call:
    before, after = two_dtypes(draw, "other.dtype")
    shape = draw.pick("other.shape", {"is 1-d": (2,), "is 0-d": ()}, "shape")
    return Call(
        input=castable(draw, "input", before, after), other=draw.plain("other", after, shape)
    )


port("torch.Tensor.type_as", "paddle.Tensor.astype", call="input.astype(other.dtype)")
