"""QR, singular values and eigenvalues.

torch leaves open the sign or phase of each vector, the basis of a repeated value, and the order of
a general matrix's eigenvalues. So the factors are multiplied out as torch documents them, which
still shows V in the place of Vh, and are checked for being orthonormal.
"""

import textwrap
from typing import Any

import numpy as np

from opdiff.declare import OMIT, Call, Draw, Tensor, case, dtypes, exclude, invalid, policy, port

from .matrices import (
    ANY,
    DEFICIENT,
    HERMITIAN,
    RECTANGULAR,
    SQUARE,
    Data,
    matrix,
    noise,
)

FACTORS = policy.Policy(
    "factors",
    "Factors are multiplied out and divided by the matrix's largest element. A stable algorithm's"
    " error is then a multiple of epsilon that grows with the matrix's size.",
    scale=8.0,
)


def factors(code: str) -> str:
    """A view that has `H`, the conjugate transpose, and `size`, the largest element of `input`."""
    adjoint = ["H = lambda x: x.conj().swapaxes(-1, -2)"] if "H(" in code else []
    size = "size = np.abs(input).max(initial=0) or 1"
    return "\n".join([*adjoint, size, textwrap.dedent(code).strip()])


VALUES = factors("result / size")


def general(draw: Draw) -> Tensor:
    return matrix(draw, "input", RECTANGULAR, ANY)


QR = """
Q, R = result
products = [H(R) @ R / size**2] if mode == "r" else [Q @ R / size, H(Q) @ Q]
[*products, np.tril(R, -1) / size]
"""


@case("torch.linalg.qr", "(input, mode='reduced')", policy=FACTORS, view=factors(QR))
def qr(draw: Draw) -> Call:
    mode = draw.pick("mode", [OMIT, "reduced", "complete", "r", invalid("full")])
    return Call(input=general(draw), mode=mode)


exclude(
    ("torch.qr", "torch.Tensor.qr"),
    "torch has removed it, and a call only points to torch.linalg.qr.",
)

REFLECTED = """
packed, tau = result
product = np.triu(packed)
for i in reversed(range(tau.shape[-1])):
    v = np.tril(packed, -1)[..., i : i + 1]
    v[..., i, :] = 1
    product = product - tau[..., i, None, None] * v @ (H(v) @ product)
product / size
"""


@case("torch.geqrf", "(input)", policy=FACTORS, view=factors(REFLECTED))
def geqrf(draw: Draw) -> Call:
    return Call(input=general(draw))


def reflectors(draw: Draw, shapes: dict[str, Any], name: str) -> tuple[Tensor, Tensor]:
    """Householder vectors below the diagonal of `input`, and the factors that make them unitary."""
    kinds = {"holds reflectors": lambda a: np.rint(32 * a) / 32}
    a = matrix(draw, "input", shapes, kinds, magnitudes={"has elements near 1": 1.0})
    if a.ndim < 2:
        return a, draw.plain(name, a.dtype, (1,))
    most = min(a.shape[-2:])
    counts = {"has a factor for each column": most, "has fewer factors": max(most - 1, 0)}
    count = draw.pick(f"{name}.shape", counts, "shape")
    below = np.tril(a.data, -1)[..., :count]
    squares = 1 + (below.real**2 + below.imag**2).sum(-2, dtype="float64")
    tau = (1 + 1j) * (1 / squares) if a.dtype in dtypes.COMPLEX else 2 / squares
    return a, Tensor(dtypes.rounded(tau, a.dtype), a.dtype)


WIDE = ("is wide", "is a row", "is a batch of wide matrices", "has no rows")
TALL = {label: shape for label, shape in RECTANGULAR.items() if label not in WIDE}


@case(("torch.orgqr", "torch.linalg.householder_product"), "(input, tau)", policy=FACTORS)
def orgqr(draw: Draw) -> Call:
    a, tau = reflectors(draw, TALL | {"is wide": invalid((3, 5))}, "tau")
    return Call(input=a, tau=tau)


@case("torch.ormqr", "(input, input2, input3, left=True, transpose=False)", policy=FACTORS)
def ormqr(draw: Draw) -> Call:
    a, tau = reflectors(draw, RECTANGULAR, "input2")
    left, rows = draw.flag("left"), a.shape[-2:][0]
    menu = {
        "is not square": (rows, 2),
        "is square": (rows, rows),
        "has another size": invalid((rows + 1, 2)),
    }
    sides = draw.pick("input3.shape", menu, "shape")
    data = noise(draw, "input3", a.dtype, (*a.shape[:-2], *sides[:: -1 if left is False else 1]))
    other = Tensor(dtypes.rounded(data, a.dtype), a.dtype)
    return Call(input=a, input2=tau, input3=other, left=left, transpose=draw.flag("transpose"))


def singular(right: str) -> str:
    """`right` is code for Vh."""
    return factors(f"""
    U, S, Vh = result[0], result[1], {right}
    k = S.shape[-1]
    product = (U[..., :k] * S[..., None, :]) @ Vh[..., :k, :]
    S / size, product / size, H(U) @ U, Vh @ H(Vh)
    """)


CUDA_DRIVER = {"driver": "torch takes it on CUDA only"}


@case(
    "torch.linalg.svd",
    "(input, full_matrices=True)",
    policy=FACTORS,
    view=singular("result[2]"),
    constants=CUDA_DRIVER,
)
def svd(draw: Draw) -> Call:
    return Call(input=general(draw), full_matrices=draw.flag("full_matrices"))


@case(
    "torch.svd",
    "(input, some=True, compute_uv=True)",
    policy=FACTORS,
    view=singular("H(result[2])"),
)
def svd_with_v(draw: Draw) -> Call:
    return Call(input=general(draw), some=draw.flag("some"), compute_uv=draw.flag("compute_uv"))


# The tables pair `some` with `full_matrices`, which means the opposite.
port(
    "torch.svd",
    "paddle*.svd",
    call="""
    vectors = {} if compute_uv else {"compute_uv": compute_uv}
    $api(input, $given(full_matrices=not some), **vectors)
    """,
)
port("torch.svd", "mindspore*.svd", call="$api(input, $given(compute_uv, full_matrices=not some))")


@case("torch.linalg.svdvals", "(input)", policy=FACTORS, view=VALUES, constants=CUDA_DRIVER)
def svdvals(draw: Draw) -> Call:
    return Call(input=general(draw))


port("torch.linalg.svdvals", "paddle.linalg.svd", call="$api(input)[1]")


def low_rank(draw: Draw, among: tuple[str, ...]) -> dict[str, Any]:
    """The random projection leaves no trace if q is at least the rank and niter at least 1."""
    q = draw.pick("q", {"is left out": OMIT, "is the smaller side": None, "is 1": 1, "is 2": 2})
    shapes = {label: shape for label, shape in RECTANGULAR.items() if label != "is large"}
    kinds = {"has rank 1": DEFICIENT["has rank 1"]} if q in (1, 2) else ANY
    a = matrix(draw, "input", shapes, kinds, among)
    side = min(a.shape[-2:])
    # The default of 6 is below the rank of a matrix that was enlarged.
    if q is not OMIT or side > 6:
        q = min(q, side) if q in (1, 2) else side
    return {"input": a, "q": q, "niter": draw.pick("niter", [OMIT, 1, 4])}


PROJECTED = "Gradients pass through a random projection: two runs of torch itself disagree."


@case(
    "torch.svd_lowrank",
    "(input, q=6, niter=2, M=None)",
    policy=FACTORS,
    view=singular("H(result[2])"),
    no_gradient=PROJECTED,
)
def svd_lowrank(draw: Draw) -> Call:
    arguments = low_rank(draw, ("float32", "float64", "complex64"))
    a = arguments["input"]
    # Multiples of rows of the input, so that the rank does not rise.
    means: dict[str, Any] = {
        "is left out": OMIT,
        "has the input's shape": Tensor(a.data / 4, a.dtype),
    }
    if a.ndim > 1:
        means["is one row"] = Tensor(a.data[..., :1, :] / 4, a.dtype)
    return Call(**arguments, M=draw.pick("M", means))


@case(
    "torch.pca_lowrank",
    "(input, q=None, center=True, niter=2)",
    policy=FACTORS,
    view=singular("H(result[2])"),
    no_gradient=PROJECTED,
)
def pca_lowrank(draw: Draw) -> Call:
    return Call(**low_rank(draw, ("float32", "float64")), center=draw.flag("center"))


def real_diagonal(a: Data) -> Data:
    return np.where(np.eye(a.shape[-2], a.shape[-1], dtype=bool), a.real, a)


def symmetric(draw: Draw) -> Call:
    """Triangles that differ show which of them is read."""
    kinds = {"has triangles that differ": real_diagonal, **HERMITIAN}
    uplo = draw.pick("UPLO", [OMIT, "L", "U", invalid("X")])
    return Call(input=matrix(draw, "input", SQUARE, kinds), UPLO=uplo)


EIGH = """
values, vectors = result
values / size, (vectors * values[..., None, :]) @ H(vectors) / size, H(vectors) @ vectors
"""
case("torch.linalg.eigh", "(input, UPLO='L')", policy=FACTORS, view=factors(EIGH))(symmetric)
case("torch.linalg.eigvalsh", "(input, UPLO='L')", policy=FACTORS, view=VALUES)(symmetric)
exclude(
    ("torch.symeig", "torch.Tensor.symeig"),
    "torch has removed it, and a call only points to torch.linalg.eigh.",
)


def square(draw: Draw) -> Call:
    """A triangular matrix's close eigenvalues are ill conditioned, so there is none."""
    kinds = {label: kind for label, kind in ANY.items() if label != "is triangular"}
    return Call(input=matrix(draw, "input", SQUARE, kinds))


# Along a slanted line, since rounding would decide the order of a conjugate pair's real parts.
ORDERED = "np.take_along_axis(values, np.argsort(values.real + 0.37 * values.imag), -1) / size"
EIG = f"""
values, vectors = result
residual = input @ vectors - vectors * values[..., None, :]
ordered = {ORDERED}
ordered, residual / size, np.linalg.norm(vectors, axis=-2)
"""
EIGVALS = f"values = result\n{ORDERED}"
case("torch.linalg.eig", "(input)", policy=FACTORS, view=factors(EIG))(square)
case("torch.linalg.eigvals", "(input)", policy=FACTORS, view=factors(EIGVALS))(square)
