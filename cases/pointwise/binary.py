"""Arithmetic and other maths of two operands."""

from dataclasses import replace
from typing import Any

from opdiff.declare import OMIT, Call, Draw, case, dtypes, edge, fills, policy, recipe

from .operands import (
    FEW_NUMBERS,
    FEW_SHAPES,
    FEW_VALUES,
    INEXACT,
    INF,
    LEAN,
    NAN,
    NOT_COMPLEX,
    RICH,
    SOME_VALUES,
    TRAPS,
    Numbers,
    Operands,
)


def binary(
    *apis: str,
    operands: Operands = LEAN,
    second: str = "other",
    left: Numbers | None = None,
    judged: policy.Policy = policy.ROUNDING,
    **keywords: list[Any],
) -> None:
    """Each keyword lists an optional parameter's values, torch's default first.

    `left` has the numbers that the function takes as `input`. A method cannot, so it then gets
    a case of its own.
    """
    defaults = "".join(f", {name}={values[0]!r}" for name, values in keywords.items())

    def declare(names: tuple[str, ...], left: Numbers | None) -> None:
        @case(names, f"(input, {second}{defaults})", policy=judged, forms=not left)
        def generate(draw: Draw) -> Call:
            x, other = operands.both(draw, second, left)
            optional = {name: draw.pick(name, [OMIT, *values]) for name, values in keywords.items()}
            return Call(input=x, **{second: other}, **optional)

    declare(apis, left)
    if left:
        methods = [api.replace(".", ".Tensor.") for api in apis if api.count(".") == 1]
        declare(tuple(methods), None)


DIVISION = replace(RICH, other_values=(*SOME_VALUES, *TRAPS))
REAL_DIVISION = replace(
    DIVISION,
    dtypes=NOT_COMPLEX,
    numbers={kind: numbers for kind, numbers in RICH.numbers.items() if kind != "complex"},
)

binary("torch.add", operands=RICH, left=FEW_NUMBERS, alpha=[1, 2, -0.5])
binary("torch.sub", "torch.subtract", operands=RICH, left=FEW_NUMBERS, alpha=[1, 2, -0.5])
binary("torch.mul", "torch.multiply", operands=RICH, left=FEW_NUMBERS)
binary(
    "torch.div",
    "torch.divide",
    operands=DIVISION,
    left=FEW_NUMBERS,
    rounding_mode=[None, "trunc", "floor"],
)
binary("torch.true_divide", operands=replace(LEAN, dtypes=dtypes.ALL, numbers=FEW_NUMBERS))
binary("torch.floor_divide", operands=REAL_DIVISION)
binary("torch.fmod", operands=REAL_DIVISION)
binary("torch.remainder", operands=REAL_DIVISION, left=FEW_NUMBERS)


POWERS = replace(
    RICH,
    other_values=(*FEW_VALUES, fills.NEAR_TEN, fills.SMALL),
    # Plain integer exponents stay small, or every integer power would overflow.
    other_span=(0.1, 4.0),
    # Kernels have shortcuts for the common exponents.
    numbers={
        "int": (2, 3, 1, 0, -1, -2, 11),
        "float": (1.7, 2.0, 0.5, -0.5, -1.0, 0.0, edge(INF), edge(NAN)),
        "bool": (True,),
        "complex": (1.5 - 2j,),
    },
)
BASES: Numbers = {"float": (1.7, 10000.0, 1.0, 0.0, -0.5), "int": (2, 10, -1, 0)}
binary("torch.pow", operands=POWERS, second="exponent", left=BASES)
binary(
    "torch.float_power",
    operands=replace(LEAN, dtypes=("float64", *dtypes.ALL), numbers=FEW_NUMBERS),
    second="exponent",
)
FLOAT_POWER = """
exponent = exponent if paddle.is_tensor(exponent) else paddle.full([], exponent, "float64")
wide = "complex128" if input.is_complex() or exponent.is_complex() else "float64"
x, y = input.astype(wide), exponent.astype(wide)
result = paddle.pow(paddle.where(y == 0, paddle.ones_like(x), x), y)
"""
STORED = "assert result.shape == input.shape\ninput.copy_(result.astype(input.dtype))"
"""Ends the recipe for an in-place form."""
recipe(("torch.float_power", "torch.Tensor.float_power"), "paddle", FLOAT_POWER + "result")
recipe(
    "torch.Tensor.float_power_",
    "paddle",
    FLOAT_POWER + "assert result.dtype == input.dtype\n" + STORED,
)

SELECTION = replace(RICH, dtypes=NOT_COMPLEX, numbers={}, ties=True)
binary("torch.maximum", operands=SELECTION, judged=policy.EXACT)
binary("torch.minimum", operands=SELECTION, judged=policy.EXACT)
binary("torch.fmax", judged=policy.EXACT)
binary("torch.fmin", judged=policy.EXACT)
binary("torch.copysign", operands=replace(LEAN, numbers={"float": (-1.7, 0.0, -0.0), "int": (1,)}))
# torch takes no mixed dtypes here.
binary("torch.heaviside", operands=replace(LEAN, partners=()), second="values")

FLOATING = replace(LEAN, dtypes=dtypes.FLOATS, other_values=SOME_VALUES)
NEIGHBOUR = policy.Policy(
    "neighbour", "The result is one unit in the last place from the input.", exact=True
)
binary("torch.nextafter", operands=replace(FLOATING, other_values=FEW_VALUES), judged=NEIGHBOUR)
binary("torch.atan2", "torch.arctan2", operands=replace(FLOATING, dtypes=NOT_COMPLEX))
binary("torch.hypot", operands=FLOATING)

GAMMA_VALUES = (*FEW_VALUES, fills.NEAR_TEN, fills.NEAR_HUNDRED, fills.SMALL)
GAMMA = replace(FLOATING, values=GAMMA_VALUES, other_values=GAMMA_VALUES, partners=("float64",))
binary("torch.igamma", "torch.special.gammainc", operands=GAMMA)
binary("torch.igammac", "torch.special.gammaincc", operands=GAMMA)

binary(
    "torch.ldexp",
    operands=replace(
        LEAN,
        dtypes=dtypes.ALL,
        partners=("int32", "int64", "float32"),
        other_values=(*FEW_VALUES, fills.NEAR_HUNDRED),
    ),
)

binary("torch.logaddexp", operands=replace(FLOATING, dtypes=INEXACT))
binary("torch.logaddexp2", operands=FLOATING)

LOGARITHMS = replace(LEAN, other_values=(*SOME_VALUES, fills.NEAR_ONE), numbers=FEW_NUMBERS)
binary("torch.xlogy", "torch.special.xlogy", operands=LOGARITHMS, left=FEW_NUMBERS)
binary("torch.special.xlog1py", operands=LOGARITHMS)

# Paddle mixes no integers with floats and has few 16-bit kernels, so recipes work in float64.
IN_FLOAT64 = """
tensors = [t for t in (input, other) if paddle.is_tensor(t)]
floats = [t for t in tensors if t.is_floating_point()]
floats = [t for t in floats if t.ndim] or floats
dtype = max(floats, key=lambda t: t.element_size()).dtype if floats else "float32"
x, y = (paddle.to_tensor(t, "float64") for t in (input, other))
x, y = paddle.broadcast_tensors([x, y])
"""


def real_recipe(formula: str) -> str:
    # Paddle's cast to float16 turns some tiny numbers into far larger ones, so they go first.
    return (
        f"{IN_FLOAT64}z = {formula}\n"
        "tiny = 2.0**-25 if dtype == paddle.float16 else 0.0\n"
        "result = paddle.where(abs(z) < tiny, paddle.zeros_like(z), z).astype(dtype)\n"
    )


XLOGY = real_recipe("paddle.where((x == 0) & ~y.isnan(), x, x * y.log())")
recipe(("torch.xlogy", "torch.special.xlogy", "torch.Tensor.xlogy"), "paddle", XLOGY + "result")
recipe("torch.Tensor.xlogy_", "paddle", XLOGY + STORED)
recipe(
    "torch.special.xlog1py",
    "paddle",
    real_recipe("paddle.where((x == 0) & ~y.isnan(), x, x * y.log1p())") + "result",
)
LOG_2 = 0.6931471805599453
# Equal operands are apart, since the difference of two infinities is NaN.
recipe(
    ("torch.logaddexp", "torch.Tensor.logaddexp"),
    "paddle",
    f"paddle.where(input == other, input + {LOG_2}, paddle.logaddexp(input, other))",
)
recipe(
    ("torch.logaddexp2", "torch.Tensor.logaddexp2"),
    "paddle",
    real_recipe(f"paddle.where(x == y, x + 1, x.maximum(y) + (2 ** -abs(x - y)).log1p() / {LOG_2})")
    + "result",
)
recipe(
    ("torch.ldexp", "torch.Tensor.ldexp"),
    "paddle",
    real_recipe("x * 2**y")
    + 'scale = other if other.is_complex() else other.astype("float32")\n'
    + "input * paddle.full_like(scale, 2) ** scale if input.is_complex() else result",
)

# complex32, which half precision would give, has no counterpart in numpy or in the targets.
WIDE_FLOATS = ("float32", "float64")


@case("torch.complex", "(real, imag)", policy=policy.EXACT, forms=False)
def from_parts(draw: Draw) -> Call:
    parts = replace(LEAN, dtypes=WIDE_FLOATS, partners=())
    real = parts.first(draw, "real")
    return Call(real=real, imag=parts.second(draw, real, "imag"))


@case("torch.polar", "(abs, angle)", forms=False)
def polar(draw: Draw) -> Call:
    # torch leaves the result undefined for a negative or NaN length and an infinite angle.
    lengths = (*fills.FINITE, fills.HUGE)
    length = draw.tensor("abs", dtype=WIDE_FLOATS, shape=FEW_SHAPES, values=lengths, signed=False)
    angles = Operands(partners=(), other_values=fills.FINITE, other_span=(0.1, 7.0))
    return Call(abs=length, angle=angles.second(draw, length, "angle"))


recipe("torch.polar", "paddle", "paddle.complex(abs * angle.cos(), abs * angle.sin())")
