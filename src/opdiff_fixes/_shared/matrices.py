"""What linear algebra needs on both targets: named results, argument checks and a derivative."""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Callable, Sequence
from typing import Any

CholeskyEx = namedtuple("CholeskyEx", ["L", "info"])
Eigen = namedtuple("Eigen", ["eigenvalues", "eigenvectors"])
InverseEx = namedtuple("InverseEx", ["inverse", "info"])
LeastSquares = namedtuple("LeastSquares", ["solution", "residuals", "rank", "singular_values"])
LU = namedtuple("LU", ["P", "L", "U"])
LUFactorEx = namedtuple("LUFactorEx", ["LU", "pivots", "info"])
QR = namedtuple("QR", ["Q", "R"])
SignedLog = namedtuple("SignedLog", ["sign", "logabsdet"])
SVD = namedtuple("SVD", ["U", "S", "Vh"])
SVDWithV = namedtuple("SVDWithV", ["U", "S", "V"])
TriangularSolve = namedtuple("TriangularSolve", ["solution", "cloned_coefficient"])


def moved_last(axes: Sequence[int], ndim: int) -> list[int]:
    """The permutation that puts `axes` at the end."""
    return [axis for axis in range(ndim) if axis not in axes] + list(axes)


def cross_axis(shape: Sequence[int], other: Sequence[int], dim: int | None) -> int:
    """Without `dim` it is the first axis of size 3."""
    if len(shape) != len(other):
        raise ValueError("a cross product needs tensors with the same number of axes")
    threes = [axis for axis, size in enumerate(shape) if size == 3]
    axis = dim if dim is not None else threes[0] if threes else -1
    if shape[axis] != 3 or other[axis] != 3:
        raise ValueError(f"a cross product needs size 3 along dim, not shapes {shape} and {other}")
    return axis


def vander_columns(shape: Sequence[int], count: int | None) -> int:
    columns = count if count is not None else shape[-1] if shape else 1
    if columns < 2:
        raise ValueError("vander needs N above 1")
    return columns


def default_rtol(shape: Sequence[int], is_double: bool) -> float:
    """The share of the largest singular value below which one is only rounding."""
    return max(shape[-2], shape[-1]) * (2.0**-52 if is_double else 2.0**-23)


def holds_vectors(right_side: Sequence[int], matrices: Sequence[int]) -> bool:
    """Whether torch reads a right-hand side of this shape as vectors."""
    return len(right_side) == 1 or tuple(right_side) == tuple(matrices[:-1])


def pinv_gradient(a: Any, inverse: Any, grad: Any, adjoint: Callable[[Any], Any]) -> Any:
    """Golub and Pereyra's, which unlike that of an SVD is finite at repeated singular values."""
    inverse_h, grad_h = adjoint(inverse), adjoint(grad)
    left, right = grad_h @ inverse @ inverse_h, inverse_h @ inverse @ grad_h
    outside = (left - a @ (inverse @ left)) + (right - right @ inverse @ a)
    return outside - inverse_h @ grad @ inverse_h
