"""Python's operators. Tables list few of them, but ported code keeps them all as they are."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from opdiff.declare import Call, Draw, case, dtypes, edge, exclude, fills, invalid, port

from .binary import BASES, POWERS, REAL_DIVISION
from .bitwise import BITS, SHIFTED, shift
from .comparisons import comparison
from .operands import (
    FEW_NUMBERS,
    FEW_SHAPES,
    INTEGRAL,
    LEAN,
    NOT_COMPLEX,
    NUMBERS,
    SOME_VALUES,
    TRAPS,
    Operands,
    number,
    number_kind,
    partner_dtype,
)
from .promotion import ONE_OF_EACH, any_operand

Generator = Callable[[Draw], Call]
TARGETS = ("mindspore", "paddle")
OWN_AUGMENTED = {"mindspore": ("add", "sub", "mul", "truediv", "floordiv", "mod"), "paddle": ()}
"""For the others Python falls back on the plain operator, which is then the counterpart."""


def operator(
    name: str, script: str, generate: Generator, signature: str = "(input, other)"
) -> None:
    case(f"torch.Tensor.__{name}__", signature, script=script)(generate)
    port(f"torch.Tensor.__{name}__", [f"{target}.Tensor.__{name}__" for target in TARGETS])


def augmented(name: str, symbol: str, generate: Generator) -> None:
    """The check for changed inputs tells whether `input` sees what is done to its alias."""
    api = f"torch.Tensor.__i{name}__"
    case(api, "(input, other)", script=f"alias = input\nalias {symbol}= other\nalias")(generate)
    for target in TARGETS:
        port(api, f"{target}.Tensor.__{'i' * (name in OWN_AUGMENTED[target])}{name}__")


def two(operands: Operands) -> Generator:
    def generate(draw: Draw) -> Call:
        x, other = operands.both(draw)
        return Call(input=x, other=other)

    return generate


def promoting(operands: Operands) -> Generator:
    def generate(draw: Draw) -> Call:
        x = operands.first(draw)
        return Call(input=x, other=any_operand(draw, "other", x.dtype, x.shape, operands))

    return generate


def with_number(operands: Operands) -> Generator:
    def generate(draw: Draw) -> Call:
        x = draw.tensor(
            "input",
            dtype=operands.dtypes,
            shape=FEW_SHAPES,
            values=operands.values,
            span=operands.other_span,
        )
        kind = number_kind(draw, "other", operands.numbers, tensors=False)
        return Call(input=x, other=number(draw, "other", operands.numbers[kind], x.dtype))

    return generate


def infix(
    name: str,
    symbol: str,
    operands: Operands,
    plain: Callable[[Operands], Generator] = two,
    reflected: Operands | None = None,
) -> None:
    """The plain, reflected and augmented forms. In the plain one every dtype meets every other."""
    operator(name, f"input {symbol} other", plain(replace(operands, partners=operands.dtypes)))
    operator(f"r{name}", f"other {symbol} input", with_number(reflected or operands))
    numbers = {kind: FEW_NUMBERS.get(kind, ONE_OF_EACH[kind]) for kind in operands.numbers}
    augmented(name, symbol, two(replace(operands, numbers=numbers)))


ARITHMETIC = replace(LEAN, dtypes=dtypes.ALL, numbers=NUMBERS)
DIVISION = replace(
    LEAN,
    values=(*SOME_VALUES, *TRAPS),
    other_values=(*SOME_VALUES, *TRAPS),
    numbers=REAL_DIVISION.numbers,
)
POWER = replace(ARITHMETIC, other_span=POWERS.other_span, numbers=POWERS.numbers)

infix("add", "+", ARITHMETIC, promoting)
infix("sub", "-", ARITHMETIC)
infix("mul", "*", ARITHMETIC, promoting)
infix("truediv", "/", ARITHMETIC, promoting)
infix("floordiv", "//", DIVISION)
infix("mod", "%", DIVISION)
infix(
    "pow",
    "**",
    POWER,
    reflected=replace(POWER, values=POWERS.other_values, numbers={**ONE_OF_EACH, **BASES}),
)
infix("and", "&", BITS)
infix("or", "|", BITS)
infix("xor", "^", BITS)

# The counts stay below 8, the narrowest width.
COUNTS = replace(
    SHIFTED, values=(fills.DISTINCT, fills.ZEROS), other_span=(1, 6), numbers={"int": (1, 100, -7)}
)
for name, symbol in (("lshift", "<<"), ("rshift", ">>")):
    operator(name, f"input {symbol} other", shift)
    operator(f"r{name}", f"other {symbol} input", with_number(COUNTS))
    augmented(name, symbol, shift)

for name, symbol in (("eq", "=="), ("ne", "!=")):
    menus = replace(LEAN, dtypes=dtypes.ALL, partners=dtypes.ALL)
    operator(name, f"input {symbol} other", comparison(menus))
for name, symbol in (("lt", "<"), ("le", "<="), ("gt", ">"), ("ge", ">=")):
    operator(name, f"input {symbol} other", comparison(replace(LEAN, partners=NOT_COMPLEX)))


def one(among: tuple[str, ...]) -> Generator:
    return lambda draw: Call(input=draw.tensor("input", dtype=among))


NUMERIC = (*dtypes.REAL, *dtypes.COMPLEX)
operator("neg", "-input", one(NUMERIC), "(input)")
operator("pos", "+input", one(NUMERIC), "(input)")
operator("abs", "abs(input)", one(dtypes.ALL), "(input)")
operator("invert", "~input", one(INTEGRAL), "(input)")

exclude("torch.Tensor.__not__", "Neither Python nor torch has this method: `not x` calls __bool__.")


def matrix_product(draw: Draw) -> Call:
    values = (fills.DISTINCT, fills.NEAR_HUNDRED, fills.INFINITY, fills.NAN_INSIDE)
    x = draw.tensor("input", dtype=NUMERIC, values=values)
    inner = x.shape[-1] if x.ndim else 1
    shapes: dict[str, Any] = {
        "is a matrix": (inner, 2),
        "is a vector": (inner,),
        "is square": (inner, inner),
        "has the same batch axes": (*x.shape[:-2], inner, 5),
        "has more batch axes": (2, *(1 for _ in x.shape[:-2]), inner, 3),
        "has no columns": edge((inner, 0)),
        "has another inner size": invalid((inner + 1, 2)),
    }
    other = draw.tensor(
        "other",
        dtype=partner_dtype(draw, "other", x, ("float64",)),
        shape=tuple(draw.pick("other.shape", shapes, "shape")),
        values=(fills.DISTINCT, fills.ZEROS),
    )
    return Call(input=x, other=other)


operator("matmul", "input @ other", matrix_product)
