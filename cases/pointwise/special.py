"""Special functions: error and gamma functions, Bessel functions, sigmoid and its inverse."""

import numpy as np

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
    port,
    recipe,
)

from .unary import (
    AS_FLOAT,
    EXP_LIMITS,
    INSIDE_ONE,
    UP_TO_ONE,
    beside,
    operand,
    points,
    unary,
)

NOT_COMPLEX = (*dtypes.REAL, "bool")
CANCELLING = policy.Policy(
    "cancelling",
    "torch subtracts terms of up to about 1, so a result near 0 is only known to their rounding.",
    scale=1.0,
)
# With a negative sign these are the gamma function's poles, and the zeros of sinc.
WHOLE = {
    "has whole numbers": points((1, 2, 0, 3, 4, 10)),
    "is next to a whole number": edge(beside(1, 2, 5)),
}
_TAILS = {"is between 3 and 10": points((3.25, 3.875, 4.5, 5.75, 7.5, 9.25))}
# Implementations change from one series to another at 3.75 or 8.
_BESSEL = {"is around 3.75 and 8": points((3.5, 3.75, 4, 7.75, 8, 8.25)), **EXP_LIMITS}


unary("torch.erf", "torch.special.erf", dtype=NOT_COMPLEX, landmarks=_TAILS)
unary("torch.erfc", "torch.special.erfc", dtype=NOT_COMPLEX, landmarks=_TAILS, mixed=True)
unary("torch.special.erfcx", dtype=NOT_COMPLEX, landmarks=_TAILS, mixed=True)
unary(
    "torch.erfinv", "torch.special.erfinv", dtype=NOT_COMPLEX, span=INSIDE_ONE, landmarks=UP_TO_ONE
)
unary("torch.special.ndtr", judged=CANCELLING, dtype=NOT_COMPLEX, landmarks=_TAILS, mixed=True)
unary("torch.special.ndtri", dtype=NOT_COMPLEX, span=INSIDE_ONE, landmarks=UP_TO_ONE)

unary("torch.lgamma", "torch.special.gammaln", dtype=NOT_COMPLEX, landmarks=WHOLE)
unary(
    "torch.digamma",
    "torch.special.digamma",
    "torch.special.psi",
    dtype=NOT_COMPLEX,
    landmarks=WHOLE,
)

unary("torch.i0", "torch.special.i0", dtype=NOT_COMPLEX, landmarks=_BESSEL, mixed=True)
unary("torch.special.i0e", dtype=NOT_COMPLEX, landmarks=_BESSEL, mixed=True)
unary("torch.special.i1", dtype=NOT_COMPLEX, landmarks=_BESSEL, mixed=True)
unary("torch.special.i1e", dtype=NOT_COMPLEX, landmarks=_BESSEL, mixed=True)

unary("torch.sinc", "torch.special.sinc", landmarks=WHOLE, mixed=True)
unary(
    "torch.sigmoid",
    "torch.nn.functional.sigmoid",
    "torch.special.expit",
    landmarks=EXP_LIMITS,
    mixed=True,
)


@case(("torch.logit", "torch.special.logit"), "(input, eps=None)")
def logit(draw: Draw) -> Call:
    landmarks = {**UP_TO_ONE, "has 0, 1 and quarters": points((0, 1, 0.25, 0.5, 0.75))}
    x = operand(draw, dtype=NOT_COMPLEX, span=INSIDE_ONE, landmarks=landmarks)
    return Call(input=x, eps=draw.pick("eps", [OMIT, None, 0.25, 1e-3, 1e-6, edge(0.0)]))


def polygamma(draw: Draw) -> Call:
    x = operand(draw, dtype=NOT_COMPLEX, landmarks=WHOLE)
    # torch's order 1 is right to nine digits only, so in float64 it is no reference.
    first = [1] * (x.dtype != "float64")
    return Call(input=x, n=draw.pick("n", [2, 0, *first, 3, 6, invalid(-1)]))


# At the poles of order 1 torch divides by a rounded sin(pi * x), and so returns noise.
_OFF_THE_POLES = "np.where((n == 1) & (input < 0) & (input == np.floor(input)), 0, result)"
case(("torch.polygamma", "torch.special.polygamma"), "(n, input)", view=_OFF_THE_POLES)(polygamma)
case("torch.Tensor.polygamma", "(input, n)", view=_OFF_THE_POLES)(polygamma)
# MindSpore documents the order as a tensor.
port("torch.polygamma", "mindspore*.polygamma", call="$api(mindspore.Tensor(n), input)")


@case(("torch.mvlgamma", "torch.special.multigammaln"), "(input, p)")
def mvlgamma(draw: Draw) -> Call:
    """torch leaves the result undefined unless every element is above (p - 1) / 2."""
    p = draw.pick("p", [2, 1, 3, 4, invalid(0)])
    values = (fills.DISTINCT, fills.TIES, fills.NEAR_TEN, fills.NEAR_HUNDRED, fills.HUGE)
    x = draw.tensor(
        "input", dtype=dtypes.REAL, values=(*values, fills.INFINITY), span=(2, 6), signed=False
    )
    data = np.array(np.maximum(x.data, 2), x.data.dtype)
    margins = {"is well inside the domain": False, "is at the edge of the domain": edge(True)}
    if x.dtype in dtypes.FLOATS and data.size and draw.pick("input.margin", margins, "data"):
        data.flat[0] = max(p - 1, 0) / 2 + 1 / 64
    return Call(input=Tensor(data, x.dtype, x.transposed), p=p)


# Paddle casts some numbers far below float16's range to 5e-7 rather than 0.
FLUSH = "y = y * (y.abs() > 1e-8).astype(y.dtype) if {} == paddle.float16 else y"


def in_float64(code: str, in_place: bool = False) -> str:
    """A Paddle recipe that computes `y` from `x` in float64, and returns torch's dtype."""
    result = 'y.astype(input.dtype if input.is_floating_point() else "float32")'
    result = f"paddle.assign({result}, output=input)" if in_place else result
    return f'x = input.astype("float64")\n{code}\n{FLUSH.format("input.dtype")}\n{result}'


# 1 - erf(x) would lose the whole tail. erfc(x) is the upper incomplete gamma function Q(1/2, x^2).
ERFC = """\
tail = paddle.gammaincc(paddle.full_like(x, 0.5), paddle.nan_to_num(x * x).clip(max=900))
y = paddle.where(x.isnan(), x, paddle.where(x < 0, 2 - tail, tail))"""
# Where exp(x^2) nears overflow, a continued fraction takes over.
_ERFCX = f"""\
{ERFC}
fraction = x
for k in range(12, 0, -1):
    fraction = x + k / 2 / fraction
y = paddle.where(x > 20, 1 / fraction / np.pi**0.5, paddle.exp(x * x) * y)"""
_NDTRI = """\
y = 2**0.5 * paddle.erfinv(2 * x - 1)
y = paddle.where((x < 0) | (x > 1), paddle.full_like(y, np.nan), y)"""

recipe(("torch.erfc", "torch.Tensor.erfc", "torch.special.erfc"), "paddle", in_float64(ERFC))
recipe("torch.Tensor.erfc_", "paddle", in_float64(ERFC, in_place=True))
recipe("torch.special.erfcx", "paddle", in_float64(_ERFCX))
recipe("torch.special.ndtr", "paddle", in_float64("y = (1 + paddle.erf(x * 0.5**0.5)) / 2"))
recipe("torch.special.ndtri", "paddle", in_float64(_NDTRI))
recipe("torch.special.expit", "paddle", f"{AS_FLOAT}\npaddle.nn.functional.sigmoid(x)")
recipe("torch.sinc", "paddle", f"{AS_FLOAT}\npaddle.sinc(x)")
