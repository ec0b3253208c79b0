"""Maths of three operands: clamping, interpolation and the fused updates of optimizers."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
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


def bound(draw: Draw, name: str, x: Tensor, optional: bool = True) -> Any:
    whole, span = (1, LOW) if name == "min" else (2, HIGH)

    def tensor(shape: tuple[int, ...], dtype: str = x.dtype) -> Tensor:
        data = draw.plain(f"bound{whole}", "float64", shape, span).data
        return Tensor(dtypes.rounded(data, dtype), dtype)

    row = x.shape[-1:]
    menu: dict[str, Any] = {
        "is an int": whole,
        "is a float": whole + 0.3,
        "is a tensor": tensor(row),
        "is a 0-d tensor": tensor(()),
        "is a tensor with more axes": tensor((2, *x.shape)),
        "is a tensor of another dtype": tensor(
            row, "float64" if x.dtype == "float32" else "float32"
        ),
        "is 0": 0,
        "is negative": -1,
        "is infinite": edge(-INF if name == "min" else INF),
        "is NaN": edge(NAN),
    }
    if name == "min":
        menu |= {"is 1e-12": 1e-12, "is above max": edge(4)}
    else:
        menu["is 2**24 + 1"] = edge(2**24 + 1)
    if x.dtype in dtypes.FLOATS and x.data.size:
        gapped = tensor(row)
        gapped.data.flat[0] = NAN
        menu["is a tensor with NaN"] = edge(gapped)
    if row and row[0] > 1:
        menu["does not broadcast"] = invalid(tensor((row[0] + 1,)))
    if optional:
        menu |= {"is left out": OMIT, "is None": None}
    # torch checks that a bound fits, and float16 ends at 65504.
    if x.dtype == "float16":
        menu.pop("is 2**24 + 1", None)
    return draw.pick(name, {label: b for label, b in menu.items() if holds(x.dtype, b)})


@case(
    ("torch.clamp", "torch.clip"),
    "(input, min=None, max=None)",
    policy=policy.EXACT,
    synonyms=BOUND_NAMES,
)
def clamp(draw: Draw) -> Call:
    x = draw.tensor("input", dtype=NOT_COMPLEX, values=(*SOME_VALUES, fills.NAN_FIRST))
    return Call(input=x, min=bound(draw, "min", x), max=bound(draw, "max", x))


@case("torch.clamp_min", "(input, min)", policy=policy.EXACT)
def clamp_min(draw: Draw) -> Call:
    x = LEAN.first(draw)
    return Call(input=x, min=bound(draw, "min", x, optional=False))


@case("torch.clamp_max", "(input, max)", policy=policy.EXACT)
def clamp_max(draw: Draw) -> Call:
    x = LEAN.first(draw)
    return Call(input=x, max=bound(draw, "max", x, optional=False))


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

for operation, sign in (("addcmul", "*"), ("addcdiv", "/")):
    update = f"result = input + value * tensor1 {sign} tensor2\n"
    recipe((f"torch.{operation}", f"torch.Tensor.{operation}"), "paddle", update + "result")
    recipe(f"torch.Tensor.{operation}_", "paddle", update + STORED)
