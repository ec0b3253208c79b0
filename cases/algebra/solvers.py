"""Inverses, and solutions of linear systems."""

from typing import Any

from opdiff.declare import OMIT, Call, Draw, Tensor, case, exclude, invalid, policy, port, recipe

from .matrices import (
    ANY,
    DEFICIENT,
    HERMITIAN,
    INVERTIBLE,
    RECTANGULAR,
    REGULAR,
    SOLUTION,
    SQUARE,
    hermitian,
    last_scaled,
    matrix,
    right_side,
    triangle,
)


@case(("torch.inverse", "torch.linalg.inv"), "(input)", policy=SOLUTION)
def inverse(draw: Draw) -> Call:
    return Call(input=matrix(draw, "input", kinds=INVERTIBLE))


@case("torch.linalg.inv_ex", "(A, check_errors=False)", policy=SOLUTION)
def inverse_with_status(draw: Draw) -> Call:
    """Never singular, since torch then leaves the inverse unspecified."""
    return Call(A=matrix(draw, "A"), check_errors=draw.flag("check_errors"))


@case("torch.linalg.solve", "(A, B, left=True)", policy=SOLUTION)
def solve(draw: Draw) -> Call:
    a, left = matrix(draw, "A", kinds=INVERTIBLE), draw.flag("left")
    return Call(A=a, B=right_side(draw, "B", a, left is not False, vectors=True), left=left)


def triangular(draw: Draw, name: str, upper: Any) -> Tensor:
    """torch documents that the other triangle is not read."""
    kinds = {label: REGULAR[label] for label in ("is not symmetric", "has a negative determinant")}
    # A unit diagonal under large elements would make the system ill conditioned.
    magnitudes = {"has elements near 1": 1.0, "has elements near 1e-3": 2.0**-11}
    a = matrix(draw, name, kinds=kinds, magnitudes=magnitudes)
    menu = {"is triangular": False, "has elements in the other triangle": True}
    return a if draw.pick(f"{name}.triangle", menu, "data") else triangle(a, upper)


@case(
    "torch.linalg.solve_triangular",
    "(input, B, upper=None, left=True, unitriangular=False)",
    policy=SOLUTION,
)
def solve_triangular(draw: Draw) -> Call:
    upper, left = draw.pick("upper", [True, False, invalid(OMIT)]), draw.flag("left")
    a = triangular(draw, "input", upper)
    return Call(
        input=a,
        B=right_side(draw, "B", a, left is not False),
        upper=upper,
        left=left,
        unitriangular=draw.flag("unitriangular"),
    )


# The tables pair `left` with `transpose`, whose default is the opposite.
port(
    "torch.linalg.solve_triangular",
    "paddle.linalg.triangular_solve",
    call="$api(input, B, $given(upper, unitriangular, transpose=not left))",
)


@case(
    "torch.triangular_solve",
    "(input, A, upper=True, transpose=False, unitriangular=False)",
    policy=SOLUTION,
    # The second result is a copy of A, of which torch promises no more than the triangle in use.
    view="result[0], (np.triu if upper else np.tril)(result[1], unitriangular * (2 * upper - 1))",
)
def triangular_solve(draw: Draw) -> Call:
    upper = draw.flag("upper")
    a = triangular(draw, "A", upper is not False)
    return Call(
        input=right_side(draw, "input", a),
        A=a,
        upper=upper,
        transpose=draw.flag("transpose"),
        unitriangular=draw.flag("unitriangular"),
    )


port("torch.triangular_solve", "paddle*.triangular_solve", renames={"input": "y", "A": "x"})


def cholesky_factor(draw: Draw, name: str, upper: Any) -> Tensor:
    return triangle(matrix(draw, name, kinds={"is a Cholesky factor": hermitian}), upper)


@case("torch.cholesky_solve", "(input, input2, upper=False)", policy=SOLUTION)
def cholesky_solve(draw: Draw) -> Call:
    upper = draw.flag("upper")
    factor = cholesky_factor(draw, "input2", upper)
    return Call(input=right_side(draw, "input", factor), input2=factor, upper=upper)


@case("torch.cholesky_inverse", "(input, upper=False)", policy=SOLUTION)
def cholesky_inverse(draw: Draw) -> Call:
    upper = draw.flag("upper")
    return Call(input=cholesky_factor(draw, "input", upper), upper=upper)


recipe("torch.cholesky_solve", "paddle", "paddle.linalg.cholesky_solve(input, input2, upper)")
recipe(
    ("torch.cholesky_inverse", "torch.Tensor.cholesky_inverse"),
    "paddle",
    """
    adjoint = input.mT.conj()
    paddle.linalg.inv(adjoint @ input if upper else input @ adjoint)
    """,
)

# A cut-off of 0.25 falls in the gap above the small singular value.
GAPPED = {"has one small singular value": last_scaled(1 / 8)}
LEAST_SQUARES = policy.Policy(
    "least squares",
    "The result is multiplied by the matrix's largest element. Its error is then epsilon times the"
    " condition number, here up to 16, and a factor that grows with the matrix's size.",
    scale=32.0,
)
SIZE = "size = np.abs(input).max(initial=0) or 1"
# The oracle's float64 run has a lower default cut-off, and so would excuse an inverted rounding
# error. Whether one was inverted is therefore compared as well.
PSEUDOINVERSE = f"{SIZE}\nresult * size, np.abs(result).max(initial=0) * size > 1e5"
FITTED = f"""
{SIZE}
solution, residuals, rank, singular_values = result
solution * size, residuals, rank, singular_values / size
"""


def maybe_hermitian(draw: Draw, kinds: dict[str, Any]) -> dict[str, Any]:
    flag = draw.flag("hermitian")
    shapes, kinds = (SQUARE, HERMITIAN) if flag is True else (RECTANGULAR, kinds)
    return {"input": matrix(draw, "input", shapes, kinds), "hermitian": flag}


def cutoffs(draw: Draw, legacy: str, value: float, scale: float) -> dict[str, Any]:
    """Either `atol` and `rtol`, or the one argument that they replaced."""
    old = draw.pick(legacy, [OMIT, value])
    if old is not OMIT:
        return {legacy: old}
    absolute = {"is left out": OMIT, "is a quarter of the largest element": scale / 4}
    return {"atol": draw.pick("atol", absolute), "rtol": draw.pick("rtol", [OMIT, 0.25, 1e-4])}


def largest(a: Tensor) -> float:
    return float(abs(a.data.real).max(initial=0)) * 0.99 or 1.0


@case(
    "torch.linalg.pinv",
    "(input, rcond=None, atol=None, rtol=None, hermitian=False)",
    policy=LEAST_SQUARES,
    view=PSEUDOINVERSE,
)
def pinv(draw: Draw) -> Call:
    arguments = maybe_hermitian(draw, GAPPED | ANY)
    return Call(**arguments, **cutoffs(draw, "rcond", 0.25, largest(arguments["input"])))


port("torch.linalg.pinv", "mindspore.ops.pinv", renames={"rcond": "rtol"})


@case("torch.pinverse", "(input, rcond=1e-15)", policy=LEAST_SQUARES, view=PSEUDOINVERSE)
def pinverse(draw: Draw) -> Call:
    rcond = draw.pick("rcond", [OMIT, 0.25, 1e-4])
    # The default is below rounding, so that torch itself would invert the noise in a zero.
    kinds = GAPPED | (REGULAR if rcond is OMIT else ANY)
    return Call(input=matrix(draw, "input", RECTANGULAR, kinds), rcond=rcond)


@case("torch.linalg.matrix_rank", "(input, tol=None, atol=None, rtol=None, hermitian=False)")
def matrix_rank(draw: Draw) -> Call:
    nearly = {
        "is within 1e-3 of singular": last_scaled(2.0**-10),
        "is within 1e-10 of singular": last_scaled(2.0**-33),
    }
    arguments = maybe_hermitian(draw, GAPPED | ANY | nearly)
    return Call(**arguments, **cutoffs(draw, "tol", 1.1, largest(arguments["input"])))


@case(
    "torch.linalg.lstsq", "(input, b, rcond=None, driver=None)", policy=LEAST_SQUARES, view=FITTED
)
def lstsq(draw: Draw) -> Call:
    driver = draw.pick("driver", [OMIT, "gels", "gelsy", "gelsd", "gelss", invalid("qr")])
    # gels assumes full rank.
    kinds = GAPPED | REGULAR | ({} if driver == "gels" else DEFICIENT)
    a = matrix(draw, "input", RECTANGULAR, kinds)
    # Without a right-hand side, gelsd trips an internal assertion of torch's.
    b = right_side(draw, "b", a, vectors=True, empty=driver != "gelsd")
    return Call(input=a, b=b, rcond=draw.pick("rcond", [OMIT, 1e-4, 0.25]), driver=driver)


exclude("torch.Tensor.lstsq", "torch has removed it, and a call only points to torch.linalg.lstsq.")
