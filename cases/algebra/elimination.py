"""The Cholesky and LU factorisations. They are unique once the pivots are, so compare directly."""

from typing import Any

import numpy as np

from opdiff.declare import OMIT, Call, Draw, Tensor, case, exclude, invalid, port, recipe

from .matrices import (
    DEFICIENT,
    HERMITIAN,
    RECTANGULAR,
    REGULAR,
    SOLUTION,
    matrix,
    right_side,
)

DEFINITE = {label: HERMITIAN[label] for label in ("is positive definite", "is the identity")}


@case("torch.linalg.cholesky", "(input, upper=False)", policy=SOLUTION)
def cholesky(draw: Draw) -> Call:
    others = {label: invalid(HERMITIAN[label]) for label in ("is indefinite", "is singular")}
    return Call(input=matrix(draw, "input", kinds=DEFINITE | others), upper=draw.flag("upper"))


@case("torch.linalg.cholesky_ex", "(input, upper=False, check_errors=False)", policy=SOLUTION)
def cholesky_with_status(draw: Draw) -> Call:
    """Always positive definite, since torch otherwise leaves the factor unspecified."""
    a = matrix(draw, "input", kinds=DEFINITE)
    return Call(input=a, upper=draw.flag("upper"), check_errors=draw.flag("check_errors"))


exclude(
    ("torch.cholesky", "torch.Tensor.cholesky"),
    "torch has removed it, and a call only points to torch.linalg.cholesky.",
)

# No kind in which two candidates for a pivot are equal.
PIVOTED = {"needs pivoting": REGULAR["needs pivoting"], **REGULAR}
SINGULAR = DEFICIENT["is singular"]


def factored(draw: Draw, singular: Any = SINGULAR) -> dict[str, Any]:
    """torch has pivot=False on CUDA only."""
    a = matrix(draw, "A", RECTANGULAR, PIVOTED | {"is singular": singular})
    return {"A": a, "pivot": draw.pick("pivot", [OMIT, True])}


@case("torch.lu", "(A, pivot=True, get_infos=False)", policy=SOLUTION)
def lu(draw: Draw) -> Call:
    get_infos = draw.flag("get_infos")
    return Call(**factored(draw), get_infos=get_infos)


@case("torch.linalg.lu_factor", "(A, pivot=True)", policy=SOLUTION)
def lu_factor(draw: Draw) -> Call:
    return Call(**factored(draw, invalid(SINGULAR)))


@case("torch.linalg.lu_factor_ex", "(A, pivot=True, check_errors=False)", policy=SOLUTION)
def lu_factor_with_status(draw: Draw) -> Call:
    return Call(**factored(draw), check_errors=draw.flag("check_errors"))


@case("torch.linalg.lu", "(A, pivot=True)", policy=SOLUTION)
def unpacked_lu(draw: Draw) -> Call:
    return Call(**factored(draw))


UNPACKED = "paddle.linalg.lu_unpack(*paddle.linalg.lu(A, pivot))"
recipe("torch.linalg.lu", "paddle", UNPACKED)


def pivots(draw: Draw, name: str, packed: Tensor) -> Tensor:
    """LAPACK's row swaps: at step i, counted from 1, row i is swapped with a row from i on."""
    rows = packed.shape[-2:][0]
    steps = np.arange(min(packed.shape[-2:]))
    shape = (*packed.shape[:-2], len(steps))
    menu = {
        "swaps each row with the next": np.minimum(steps + 1, rows - 1),
        "swaps no rows": steps,
        "swaps various rows": steps + draw.integers(name, shape, rows) % (rows - steps),
    }
    swaps = np.broadcast_to(draw.pick(f"{name}.values", menu, "data"), shape)
    return Tensor((swaps + 1).astype("int32"), "int32")


def packed_lu(draw: Draw, name: str) -> Tensor:
    """L's elements are below 1, as pivoting leaves them."""
    kinds = {label: REGULAR[label] for label in ("is not symmetric", "has a negative determinant")}
    magnitudes = {"has elements near 1": 1.0, "has elements near 1e-3": 2.0**-11}
    return matrix(draw, name, kinds=kinds, magnitudes=magnitudes)


@case(
    "torch.lu_unpack",
    "(LU_data, LU_pivots, unpack_data=True, unpack_pivots=True)",
    synonyms={"unpack_data": "unpack_ludata"},
)
def lu_unpack(draw: Draw) -> Call:
    packed = matrix(draw, "LU_data", RECTANGULAR, {"is not symmetric": REGULAR["is not symmetric"]})
    return Call(
        LU_data=packed,
        LU_pivots=pivots(draw, "LU_pivots", packed),
        unpack_data=draw.flag("unpack_data"),
        unpack_pivots=draw.flag("unpack_pivots"),
    )


@case("torch.lu_solve", "(b, LU_data, LU_pivots)", policy=SOLUTION)
def lu_solve(draw: Draw) -> Call:
    packed = packed_lu(draw, "LU_data")
    swaps = pivots(draw, "LU_pivots", packed)
    return Call(b=right_side(draw, "b", packed), LU_data=packed, LU_pivots=swaps)


@case("torch.linalg.lu_solve", "(LU, pivots, B, left=True, adjoint=False)", policy=SOLUTION)
def sided_lu_solve(draw: Draw) -> Call:
    packed, left = packed_lu(draw, "LU"), draw.flag("left")
    return Call(
        LU=packed,
        pivots=pivots(draw, "pivots", packed),
        B=right_side(draw, "B", packed, left is not False),
        left=left,
        adjoint=draw.flag("adjoint"),
    )


port(
    "torch.linalg.lu_solve",
    "paddle.linalg.lu_solve",
    call="""
    side = {} if left else {"left": left}
    $api(B, LU, pivots, trans="C" if adjoint else "N", **side)
    """,
)
port(
    "torch.linalg.lu_solve",
    "mindspore.ops.lu_solve",
    renames={"LU": "LU_data", "pivots": "LU_pivots", "B": "b"},
)
