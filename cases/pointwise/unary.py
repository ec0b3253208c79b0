"""Maths and logic of one operand, and the operand that such functions share."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from opdiff.declare import (
    MILLION,
    OMIT,
    SHAPES,
    Call,
    Draw,
    Shape,
    Tensor,
    case,
    dtypes,
    edge,
    fills,
    policy,
    recipe,
)

INSIDE_ONE = (0.05, 0.95)
COMPLEX_FIRST = (*dtypes.COMPLEX, *dtypes.REAL, "bool")
# Starts a Paddle recipe: torch computes integers and booleans as float32.
AS_FLOAT = """\
x = input if input.is_floating_point() or input.is_complex() else input.astype("float32")"""
_LOG_OF_LARGEST = {"float32": 88.72, "float64": 709.78, "float16": 11.09, "bfloat16": 88.72}


def points(magnitudes: Sequence[float] | Callable[[str], Sequence[float]]) -> fills.Fill:
    """A fill with each magnitude twice in a row, so that mixed signs give it both signs.

    The plainest shape has room for six. They may depend on the dtype.
    """

    def fill(values: dtypes.Data, dtype: str) -> dtypes.Data:
        listed = magnitudes(dtype) if callable(magnitudes) else magnitudes
        return np.resize(np.repeat(np.array(listed, "float64"), 2), values.size)

    return fill


def beside(*centres: float) -> fills.Fill:
    """The floats that are an epsilon below and above each centre."""
    return points(
        lambda dtype: [c * (1 + side * dtypes.epsilon(dtype)) for c in centres for side in (-1, 1)]
    )


def scattered(*specials: float) -> fills.Fill:
    """A fill that puts these values, in turn, in every third place."""

    def fill(values: dtypes.Data, dtype: str) -> dtypes.Data:
        values = values.copy()
        values[::3] = np.resize(specials, values[::3].size)
        return values

    return fill


def _subnormal(dtype: str) -> list[float]:
    return [float(np.finfo(dtypes.storage(dtype)).tiny) / n for n in (2, 8, 64)]


def _last_fractions(dtype: str) -> list[float]:
    last = 1 / dtypes.epsilon(dtype)
    return [last + 1, last - 0.5, last - 1.5, last, 2 * last - 1]


def _exp_limits(dtype: str) -> list[float]:
    # cosh and sinh are still finite a little above the limit of exp.
    return [_LOG_OF_LARGEST[dtype] + shift for shift in (-1.5, -0.25, 0.5, 2, 8, 50)]


# Landmarks: further fills for floats. Every function meets the first group.
_EVERYWHERE = {
    "is between 15 and 70": points((17.25, 21.5, 28.75, 37.5, 51.25, 68.5)),
    "is in the thousands": points((1000, 2047.5, 4095.25, 10000, 16384.5, 32767)),
    "has -0.0": edge(scattered(-0.0)),
    "has both infinities": edge(scattered(-math.inf, math.inf)),
    "is subnormal": edge(points(_subnormal)),
}
# Past int32, past int64, and past the square root of the largest float32.
_BEYOND_FLOAT16 = {"is above 1e9": edge(points((3e9, 5e12, 1e19, 4e19, 1e25)))}
AT_ONE = {"is exactly 1": points((1,)), "is next to 1": edge(beside(1))}
UP_TO_ONE = AT_ONE | {"is between 0.99 and 1": points((0.995, 0.999, 0.9999))}
EXP_LIMITS = {"is where exp overflows": edge(points(_exp_limits))}
QUARTER_TURNS = {"has multiples of pi/2": points([n * math.pi / 2 for n in (1, 2, 3, 4, 5, 200)])}
POWERS = {"has powers of 2 and 10": points((8, 100, 0.125, 1000, 1024, 0.01))}
STEPS = {
    "is below 1": points((0.25, 0.5, 0.75)),
    "is next to a whole number or half": edge(beside(0.5, 1, 2.5)),
    "is where fractions end": edge(points(_last_fractions)),
}


def operand(
    draw: Draw,
    name: str = "input",
    *,
    dtype: Sequence[str] = dtypes.ALL,
    shape: Shape | Mapping[str, Any] = SHAPES,
    span: tuple[float, float] | None = None,
    landmarks: Mapping[str, Any] | None = None,
    mixed: bool = False,
    on_axes: bool = False,
) -> Tensor:
    """Like `draw.tensor`, with the values at which a function of one operand goes wrong.

    `mixed` makes mixed signs the plainest, where positive input shows little. `on_axes` also
    offers complex numbers with one part zero, where that is not an ambiguous branch cut.
    """
    kind = draw.dtype(name, dtype)
    sizes = draw.shape(name, shape) if isinstance(shape, Mapping) else shape
    count = math.prod(sizes)
    if count >= MILLION:
        return draw.plain(name, kind, sizes)
    if count == 0 or kind == "bool":
        return draw.tensor(name, dtype=kind, shape=sizes)

    menu = fills.menu(kind, signed=True)
    if kind in dtypes.FLOATS:
        menu = {**menu, **(landmarks or {}), **_EVERYWHERE}
        menu |= _BEYOND_FLOAT16 if kind != "float16" else {}
    fill = draw.pick(f"{name}.values", menu, "data")
    flat = fills.distinct(draw.key(name), count, kind, span).copy()
    if fill is menu[fills.DISTINCT] and dtypes.is_inexact(kind):
        free = draw.free_elements(name, *(span or (1e-3, 1e3)))[:count]
        flat[: len(free)] = free
    flat = fill(flat, kind)
    if kind != "uint8" and not np.signbit(flat).any():
        flat = _signed(draw, name, flat, mixed)
    if kind in dtypes.COMPLEX:
        flat = _complex(draw, name, flat, on_axes)
    layouts = {"is contiguous": False, "is not contiguous": True}
    transposed = len(sizes) > 1 and draw.pick(f"{name}.layout", layouts, "data")
    return Tensor(dtypes.rounded(flat.reshape(sizes), kind), kind, transposed)


def _signed(draw: Draw, name: str, flat: dtypes.Data, mixed: bool) -> dtypes.Data:
    # One of each two neighbours, but not every other element, which would be whole columns.
    first = draw.integers(f"{name}/sign", (flat.size,), 2).repeat(2)[: flat.size]
    some = {"has mixed signs": np.arange(flat.size) % 2 == first}
    none = {"is positive": False}
    signs = {**some, **none} if mixed else {**none, **some}
    return fills.negated(flat, draw.pick(f"{name}.sign", {**signs, "is negative": True}, "data"))


def _complex(draw: Draw, name: str, real: dtypes.Data, on_axes: bool) -> dtypes.Data:
    imaginary = 0.75 * real[::-1] * (real != 0)
    parts = {"has both parts": False, "has real and imaginary numbers": True}
    if on_axes and draw.pick(f"{name}.parts", parts, "data"):
        turn = np.arange(real.size) % 3
        real, imaginary = np.where(turn == 1, 0.0, real), np.where(turn == 0, 0.0, imaginary)
    return np.asarray(real + 1j * imaginary)


def unary(*apis: str, judged: policy.Policy = policy.ROUNDING, **options: Any) -> None:
    """`options` are those of `operand`."""
    case(apis, "(input)", policy=judged)(lambda draw: Call(input=operand(draw, **options)))


unary("torch.abs", "torch.absolute", mixed=True, on_axes=True)
unary("torch.neg", "torch.negative", judged=policy.EXACT, mixed=True)
unary("torch.positive", judged=policy.EXACT, mixed=True)
unary("torch.sign", judged=policy.EXACT, mixed=True)
unary("torch.sgn", mixed=True, on_axes=True)
unary("torch.signbit", mixed=True)
recipe(("torch.positive", "torch.Tensor.positive"), "paddle", "paddle.positive(input)")

unary("torch.ceil", judged=policy.EXACT, landmarks=STEPS, mixed=True)
unary("torch.floor", judged=policy.EXACT, landmarks=STEPS, mixed=True)
unary("torch.trunc", "torch.fix", judged=policy.EXACT, landmarks=STEPS, mixed=True)
unary("torch.frac", landmarks=STEPS, mixed=True)

unary("torch.reciprocal")
unary("torch.rsqrt")
unary("torch.sqrt", on_axes=True)
unary("torch.square", mixed=True)

unary("torch.exp", landmarks=EXP_LIMITS)
unary("torch.exp2", "torch.special.exp2", landmarks=EXP_LIMITS | POWERS)
unary("torch.expm1", "torch.special.expm1", landmarks=EXP_LIMITS)
unary("torch.log", landmarks=AT_ONE, on_axes=True)
unary("torch.log10", landmarks=AT_ONE | POWERS)
unary("torch.log1p", "torch.special.log1p", landmarks=AT_ONE)
unary("torch.log2", landmarks=AT_ONE | POWERS)
recipe(("torch.exp2", "torch.special.exp2"), "paddle", f"{AS_FLOAT}\n2.0**x")

unary("torch.sin", landmarks=QUARTER_TURNS)
unary("torch.cos", landmarks=QUARTER_TURNS)
unary("torch.tan", landmarks=QUARTER_TURNS)
unary("torch.asin", "torch.arcsin", span=INSIDE_ONE, landmarks=UP_TO_ONE)
unary("torch.acos", "torch.arccos", span=INSIDE_ONE, landmarks=UP_TO_ONE)
unary("torch.atan", "torch.arctan")
unary("torch.deg2rad")
unary("torch.rad2deg")

unary("torch.sinh", landmarks=EXP_LIMITS)
unary("torch.cosh", landmarks=EXP_LIMITS)
unary("torch.tanh", "torch.nn.functional.tanh", landmarks=EXP_LIMITS, mixed=True)
unary("torch.asinh", "torch.arcsinh")
unary("torch.acosh", "torch.arccosh", span=(1.05, 6.0), landmarks=AT_ONE)
unary("torch.atanh", "torch.arctanh", span=INSIDE_ONE, landmarks=UP_TO_ONE)

unary("torch.angle", dtype=COMPLEX_FIRST, mixed=True, on_axes=True)
unary("torch.conj", judged=policy.EXACT, dtype=COMPLEX_FIRST)
unary("torch.conj_physical", judged=policy.EXACT, dtype=COMPLEX_FIRST)
unary("torch.real", judged=policy.EXACT, dtype=COMPLEX_FIRST)
unary("torch.imag", judged=policy.EXACT, dtype=dtypes.COMPLEX)
unary("torch.isreal", dtype=COMPLEX_FIRST, on_axes=True)

unary("torch.isfinite")
unary("torch.isinf")
unary("torch.isnan")
unary("torch.isneginf")
unary("torch.isposinf")
unary("torch.logical_not", on_axes=True)
unary("torch.bitwise_not", dtype=(*dtypes.INTEGERS, "bool"), mixed=True)


@case(("torch.round", "torch.special.round"), "(input, decimals=0)")
def round_(draw: Draw) -> Call:
    ties = {"has ties at other decimals": points((0.25, 0.75, 0.125, 0.375, 25, 35))}
    x = operand(draw, landmarks=STEPS | ties, mixed=True)
    return Call(input=x, decimals=draw.pick("decimals", [OMIT, 0, 1, 2, -1, edge(6)]))


# C leaves the exponent of NaN and infinity unspecified.
@case("torch.frexp", "(input)", view="result[0], np.where(np.isfinite(input), result[1], 0)")
def frexp(draw: Draw) -> Call:
    landmarks = {**POWERS, "is next to a power of 2": edge(beside(1, 8, 1024))}
    return Call(input=operand(draw, dtype=dtypes.FLOATS, landmarks=landmarks, mixed=True))


@case("torch.nan_to_num", "(input, nan=0.0, posinf=None, neginf=None)", policy=policy.EXACT)
def nan_to_num(draw: Draw) -> Call:
    x = operand(draw, mixed=True)
    # In the plainest sample too, or the arguments would have nothing to replace.
    added = {"has NaN and infinities added": True, "has nothing added": False}
    if x.dtype in dtypes.FLOATS and x.data.size and draw.pick("input.added", added, "data"):
        flat = scattered(math.nan, math.inf, -math.inf)(x.data.ravel(), x.dtype)
        x = Tensor(flat.reshape(x.shape), x.dtype, x.transposed)
    return Call(
        input=x,
        nan=draw.pick("nan", [OMIT, 1.5, -2, None, edge(math.inf)]),
        posinf=draw.pick("posinf", [OMIT, 100.0, 0, None, edge(math.inf)]),
        neginf=draw.pick("neginf", [OMIT, -50.0, 0.0, None]),
    )
