"""Matrices for solvers and factorisations.

They are well conditioned or exactly singular, so that rounding cannot decide a pivot, a rank or a
leading digit. None holds NaN or infinity, for which torch.linalg promises nothing.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from opdiff.declare import Draw, Shape, Tensor, dtypes, edge, fills, invalid, policy

Data = NDArray[Any]
Kind = Callable[[Data], Data]
"""Turns matrices with a dominant positive diagonal into matrices of another kind."""

LAPACK = ("float32", "float64", "complex64", "complex128")

SOLUTION = policy.Policy(
    "solution",
    "A solver's error is bounded in norm, so each element has the rounding of the largest.",
    shared_scale=True,
)

_SQUARES: dict[str, Any] = {
    "is square": (3, 3),
    "is 1x1": (1, 1),
    "is 2x2": (2, 2),
    "is large": (33, 33),
    "is a batch": (2, 4, 4),
    "is a batch of 1x1": (2, 1, 1),
    "is a batch as long as its sides": (3, 3, 3),
    "has two batch axes": (2, 1, 3, 3),
    "is a batch of many": (101, 2, 2),
    "is 0x0": edge((0, 0)),
    "is an empty batch": edge((0, 3, 3)),
    "is 1-d": invalid((3,)),
}
SQUARE = {**_SQUARES, "is not square": invalid((4, 3))}
RECTANGULAR = {
    "is tall": (4, 3),
    "is wide": (3, 5),
    "is a row": (1, 4),
    "is a column": (4, 1),
    "is very tall": (101, 3),
    "is a batch of tall matrices": (2, 5, 3),
    "is a batch of wide matrices": (2, 3, 4),
    "has no rows": edge((0, 3)),
    **{label: shape for label, shape in _SQUARES.items() if "batch " not in label},
    "has two batch axes": (2, 1, 4, 3),
}


def noise(draw: Draw, name: str, dtype: str, shape: Shape) -> Data:
    """Distinct numbers of both signs inside the unit circle. They add no choice."""

    def part(key: str) -> Data:
        signs = 1 - 2 * draw.integers(f"{key}/sign", shape, 2)
        return np.asarray(draw.plain(key, "float64", shape, (0.1, 1.0)).data * signs)

    if dtype in dtypes.COMPLEX:
        return np.asarray(0.7 * part(name) + 1j * (0.7 * part(f"{name}/imaginary")))
    return part(name)


def _eye(a: Data) -> Data:
    return np.eye(a.shape[-2], a.shape[-1])


def hermitian(a: Data) -> Data:
    return np.asarray((a + a.swapaxes(-1, -2).conj()) / 2) if a.shape[-1] == a.shape[-2] else a


def _pivoting(a: Data) -> Data:
    """The rows in a cycle, which unlike a swap is not its own inverse, and 0 in the corner."""
    a = np.roll(a, 1, axis=-2)
    if a.shape[-2] > 1:
        a[..., 0, 0] = 0
    return a


def _first_row_negated(a: Data) -> Data:
    return np.concatenate([-a[..., :1, :], a[..., 1:, :]], axis=-2)


def last_scaled(factor: float) -> Kind:
    """Scales the last column, or the last row of a wide matrix, and so one singular value."""

    def kind(a: Data) -> Data:
        a = a.copy()
        last = a[..., -1, :] if a.shape[-2] < a.shape[-1] else a[..., -1]
        last *= factor
        return a + 0.0

    return kind


def _one_singular(a: Data) -> Data:
    a = a.copy()
    first = (0,) * (a.ndim - 2)
    a[first] = last_scaled(0)(a[first])
    return a


def rank_one(a: Data) -> Data:
    """Powers of two, so that elimination leaves exact zeros in any order."""
    rows, columns = (np.arange(size) for size in a.shape[-2:])
    units = np.array([1, 1j, -1, -1j] if a.dtype.kind == "c" else [1, -1, 1, 1])
    left = units[rows % 4] * (1 << rows % 3)
    right = units[columns % 4].conj() / (1 << columns % 2)
    return np.asarray(np.zeros_like(a) + left[:, None] * right)


REGULAR: dict[str, Any] = {
    "is not symmetric": lambda a: a,
    "needs pivoting": _pivoting,
    "has a negative determinant": _first_row_negated,
    "is symmetric": hermitian,
    "is triangular": np.triu,
    "is the identity": lambda a: np.zeros_like(a) + _eye(a),
}
DEFICIENT: dict[str, Any] = {
    "is singular": _one_singular,
    "has rank 1": rank_one,
    "is all zeros": np.zeros_like,
}
ANY = REGULAR | DEFICIENT
INVERTIBLE = REGULAR | {"is singular": invalid(_one_singular)}


def _indefinite(a: Data) -> Data:
    return np.asarray(hermitian(a) * (1 - 2 * _eye(a) * (np.arange(a.shape[-1]) % 2 == 0)))


HERMITIAN: dict[str, Any] = {
    "is indefinite": _indefinite,
    "is positive definite": hermitian,
    "is the identity": REGULAR["is the identity"],
    "is singular": lambda a: _indefinite(a) * _without_last(a),
    "is all zeros": np.zeros_like,
}


def _without_last(a: Data) -> Data:
    mask = np.ones(a.shape[-2:])
    mask[-1, :] = mask[:, -1] = 0
    return mask


MAGNITUDES = {
    "has elements near 1": 1.0,
    "has elements near 100": 2.0**5,
    "has elements near 1e-3": 2.0**-11,
    "has elements near 1e-8": edge(2.0**-28),
}


def matrix(
    draw: Draw,
    name: str,
    shape: Shape | Mapping[str, Any] = SQUARE,
    kinds: Mapping[str, Any] = REGULAR,
    dtype: str | Sequence[str] = LAPACK,
    magnitudes: Mapping[str, Any] = MAGNITUDES,
) -> Tensor:
    """A matrix or a batch, whose dtype, shape, kind, magnitude and layout are choices."""
    if not isinstance(dtype, str):
        dtype = draw.dtype(name, dtype)
    if isinstance(shape, Mapping):
        shape = draw.shape(name, shape)
    data = noise(draw, name, dtype, shape)
    if data.ndim < 2 or not data.size:
        return Tensor(dtypes.rounded(data, dtype), dtype)
    diagonal = draw.plain(f"{name}/diagonal", "float64", (*shape[:-1], 1), (3.0, 5.0)).data
    data = data * (2 / max(2, min(shape[-2:]))) + diagonal * _eye(data)
    data = draw.pick(f"{name}.values", kinds, "data")(data)
    if dtypes.is_inexact(dtype):
        data = data * draw.pick(f"{name}.magnitude", magnitudes, "data")
    else:
        data = np.rint(2 * data)
    layouts = {"is contiguous": False, "is not contiguous": True}
    return Tensor(dtypes.rounded(data, dtype), dtype, draw.pick(f"{name}.layout", layouts, "data"))


def triangle(a: Tensor, upper: Any) -> Tensor:
    """`a` with zeros outside its upper triangle if `upper` is True, else outside its lower."""
    if a.ndim < 2:
        return a
    return Tensor((np.triu if upper is True else np.tril)(a.data), a.dtype, a.transposed)


def right_side(
    draw: Draw, name: str, a: Tensor, left: bool = True, vectors: bool = False, empty: bool = True
) -> Tensor:
    """B of the system AX = B, or of XA = B unless `left`."""
    batch, rows = a.shape[:-2], a.shape[-2:][0]

    def sides(n: int, k: int) -> Shape:
        return (n, k) if left else (k, n)

    menu: dict[str, Any] = {
        "has two right-hand sides": (*batch, *sides(rows, 2)),
        "has one right-hand side": (*batch, *sides(rows, 1)),
        "is square": (*batch, rows, rows),
        "has more batch axes": (5, *batch, *sides(rows, 2)),
        "has another size": invalid((*batch, *sides(rows + 1, 2))),
    }
    if empty:
        menu["has no right-hand side"] = edge((*batch, *sides(rows, 0)))
    if batch:
        menu["has no batch axes"] = sides(rows, 5)
        menu["has batch axes of size 1"] = (*(1 for _ in batch), *sides(rows, 2))
    if left:
        menu["is a vector"] = (rows,) if vectors else invalid((rows,))
    if left and vectors and batch:
        menu["is a batch of vectors"] = (*batch, rows)
    shape = draw.pick(f"{name}.shape", menu, "shape")
    return draw.tensor(name, dtype=a.dtype, shape=shape, values=(fills.DISTINCT,), signed=False)
