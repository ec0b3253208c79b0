"""Maths of three operands: clamping, interpolation and the fused updates of optimizers."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    Shape,
    Tensor,
    case,
    dtypes,
    edge,
    fills,
    invalid,
    policy,
    recipe,
)

from .binary import STORED
from .operands import (
    FEW_VALUES,
    INEXACT,
    INF,
    LEAN,
    NAN,
    NOT_COMPLEX,
    SOME_VALUES,
    holds,
    number_kind,
)

BOUND_NAMES = {"min": "xmin", "max": "xmax"}
# The spans do not meet, even once they are cut to integers.
LOW, HIGH = (0.3, 1.9), (2.0, 3.5)


def bound_tensor(draw: Draw, name: str, shape: Shape, dtype: str) -> Tensor:
    data = draw.plain(name, "float64", shape, LOW if name == "min" else HIGH).data
    return Tensor(dtypes.rounded(data, dtype), dtype)


def number_bounds(draw: Draw, name: str, x: Tensor) -> dict[str, Any]:
    whole = 1 if name == "min" else 2
    menu: dict[str, Any] = {
        "is an int": whole,
        "is a float": whole + 0.3,
        "is 0": 0,
        "is negative": -1,
        # The one tensor that torch takes beside a number.
        "is a 0-d tensor": bound_tensor(draw, name, (), x.dtype),
        "is infinite": edge(-INF if name == "min" else INF),
        "is NaN": edge(NAN),
    }
    if name == "min":
        menu |= {"is 1e-12": 1e-12, "is above max": edge(4)}
    elif x.dtype != "float16":
        menu["is 2**24 + 1"] = edge(2**24 + 1)
    return {label: option for label, option in menu.items() if holds(x.dtype, option)}


def tensor_bounds(draw: Draw, name: str, x: Tensor) -> dict[str, Any]:
    row = x.shape[-1:]
    other_dtype = "float64" if x.dtype == "float32" else "float32"
    menu: dict[str, Any] = {
        "has input's shape": bound_tensor(draw, name, x.shape, x.dtype),
        "is a row": bound_tensor(draw, name, row, x.dtype),
        "has more axes": bound_tensor(draw, name, (2, *x.shape), x.dtype),
        "has another dtype": bound_tensor(draw, name, row, other_dtype),
    }
    if name == "min":
        menu["is above max in places"] = edge(draw.plain(name, x.dtype, x.shape, (0.3, 6.0)))
    if x.dtype in dtypes.FLOATS and x.data.size:
        with_nan = bound_tensor(draw, name, row, x.dtype)
        with_nan.data.flat[0] = NAN
        menu["has NaN"] = edge(with_nan)
    if row and row[0] > 1:
        menu["does not broadcast"] = invalid(bound_tensor(draw, name, (row[0] + 1,), x.dtype))
    return menu


def clamping(draw: Draw, x: Tensor, *names: str) -> Call:
    """Of two bounds either may be left out."""
    kind = draw.pick("bound", {"is a number": number_bounds, "is a tensor": tensor_bounds})
    absent = {"is left out": OMIT, "is None": None} if len(names) > 1 else {}
    return Call(input=x, **{name: draw.pick(name, kind(draw, name, x) | absent) for name in names})


@case(
    ("torch.clamp", "torch.clip"),
    "(input, min=None, max=None)",
    policy=policy.EXACT,
    synonyms=BOUND_NAMES,
)
def clamp(draw: Draw) -> Call:
    x = draw.tensor("input", dtype=NOT_COMPLEX, values=(*SOME_VALUES, fills.NAN_FIRST))
    return clamping(draw, x, "min", "max")


@case("torch.clamp_min", "(input, min)", policy=policy.EXACT)
def clamp_min(draw: Draw) -> Call:
    return clamping(draw, LEAN.first(draw), "min")


@case("torch.clamp_max", "(input, max)", policy=policy.EXACT)
def clamp_max(draw: Draw) -> Call:
    return clamping(draw, LEAN.first(draw), "max")


@case("torch.lerp", "(input, end, weight)")
def lerp(draw: Draw) -> Call:
    # torch takes no mixed dtypes here.
    ends = replace(LEAN, dtypes=INEXACT, partners=())
    x, end = ends.both(draw, "end")
    kind = number_kind(draw, "weight", ("float", "int"))
    if kind:
        numbers = (0.3, 0.5, 0.999, 1.0, 1.5, -0.5) if kind == "float" else (1, 0)
        return Call(input=x, end=end, weight=draw.pick("weight.value", numbers, "data"))
    weight = draw.plain("weight", x.dtype, draw.broadcast("weight", x.shape), (-0.3, 1.3))
    return Call(input=x, end=end, weight=weight)


def fused(among: tuple[str, ...]) -> Callable[[Draw], Call]:
    terms = replace(LEAN, dtypes=among, values=FEW_VALUES, partners=("float32", "float64"))
    factors = replace(terms, partners=(), other_values=(*FEW_VALUES, fills.TINY))

    def generate(draw: Draw) -> Call:
        x, tensor1 = terms.both(draw, "tensor1")
        tensor2 = factors.second(draw, x, "tensor2")
        # torch cuts `value` to the operands' dtype without a word.
        values = [OMIT, 2, 0] + [-0.001, 0.5] * dtypes.is_inexact(x.dtype)
        return Call(input=x, tensor1=tensor1, tensor2=tensor2, value=draw.pick("value", values))

    return generate


FUSED = "(input, tensor1, tensor2, value=1)"
case("torch.addcmul", FUSED)(fused((*dtypes.REAL, *dtypes.COMPLEX)))
case("torch.addcdiv", FUSED)(fused(INEXACT))

WIDENED = """
is_narrower = tensor1.element_size() < input.element_size() and input.ndim > 0
first = tensor1.astype(input.dtype) if is_narrower and not input.is_integer() else tensor1
"""
for operation, sign in (("addcmul", "*"), ("addcdiv", "/")):
    update = f"{WIDENED}result = input + value * first {sign} tensor2\n"
    recipe((f"torch.{operation}", f"torch.Tensor.{operation}"), "paddle", update + "result")
    recipe(f"torch.Tensor.{operation}_", "paddle", update + STORED)
