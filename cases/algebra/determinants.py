"""Determinants, condition numbers, and powers of a square matrix."""

import math

from opdiff.declare import OMIT, Call, Draw, case, invalid, policy, port, recipe

from .matrices import ANY, INVERTIBLE, LAPACK, RECTANGULAR, REGULAR, SOLUTION, SQUARE, matrix

LOGARITHM = policy.Policy(
    "log-determinant",
    "The result is the logarithm of a determinant, which is itself only known to one epsilon.",
    scale=1.0,
)


def square(draw: Draw) -> Call:
    return Call(input=matrix(draw, "input", kinds=ANY))


case(("torch.det", "torch.linalg.det"), "(input)")(square)
case(("torch.slogdet", "torch.linalg.slogdet"), "(input)", policy=LOGARITHM)(square)
case("torch.logdet", "(input)", policy=LOGARITHM)(square)

# Paddle's slogdet takes the logarithm of the determinant, and overflows with it.
FROM_LU = """
packed, pivots = paddle.linalg.lu(input)
diagonal = packed.diagonal(0, -2, -1)
sizes = diagonal.abs()
swapped = pivots != paddle.arange(1, input.shape[-1] + 1, dtype="int32")
parity = (1 - 2 * (swapped.sum(-1) % 2)).astype(input.dtype)
sign = parity * diagonal.sgn().prod(-1)
"""
port("torch.linalg.slogdet", "paddle.compat.slogdet")
recipe(
    ("torch.logdet", "torch.Tensor.logdet"), "paddle", f"{FROM_LU}sign.log() + sizes.log().sum(-1)"
)


@case("torch.linalg.cond", "(input, p=None)")
def cond(draw: Draw) -> Call:
    p = draw.pick("p", [OMIT, 2, -2, "fro", "nuc", 1, -1, math.inf, -math.inf, invalid(3)])
    if p in (OMIT, 2, -2):
        # Of a singular matrix these would divide by the rounding error in a zero.
        return Call(input=matrix(draw, "input", {"is square": (3, 3), **RECTANGULAR}, REGULAR), p=p)
    kinds = REGULAR | {"is singular": ANY["is singular"]}
    return Call(input=matrix(draw, "input", SQUARE, kinds), p=p)


@case(("torch.matrix_power", "torch.linalg.matrix_power"), "(input, n)", policy=SOLUTION)
def matrix_power(draw: Draw) -> Call:
    n = draw.pick("n", [2, 0, 1, 3, 4, 7, -1, -2, -3])
    among = LAPACK if n < 0 else (*LAPACK, "float16", "bfloat16", "int64", "int32")
    # Powers of these neither overflow nor vanish on the way.
    magnitudes = {"has elements near 1": 0.5, "has elements near 0.1": 2.0**-5}
    return Call(
        input=matrix(draw, "input", SQUARE, INVERTIBLE if n < 0 else ANY, among, magnitudes), n=n
    )


@case(("torch.linalg.matrix_exp", "torch.Tensor.matrix_exp"), "(input)", policy=SOLUTION)
def matrix_exp(draw: Draw) -> Call:
    # The norm decides the degree of the approximation and the number of squarings.
    magnitudes = {
        "has elements near 1": 0.5,
        "has elements near 10": 2.0,
        "has elements near 0.1": 2.0**-5,
        "has elements near 1e-3": 2.0**-11,
    }
    return Call(input=matrix(draw, "input", SQUARE, ANY, LAPACK, magnitudes))
