"""Transforms of Hermitian signals, by way of the real ones.

MindSpore's own kernels conjugate only on every other call.
"""

from __future__ import annotations

from collections.abc import Sequence

from mindspore import Tensor, ops

from .._support.matrices import conjugate

_Axes = Sequence[int]


def hfft(input: Tensor, n: int | None = None, dim: int = -1, norm: str | None = None) -> Tensor:
    return ops.irfft(conjugate(input), n, dim, _opposite(norm))


def ihfft(input: Tensor, n: int | None = None, dim: int = -1, norm: str | None = None) -> Tensor:
    return ops.conj(ops.rfft(input, n, dim, _opposite(norm)))


def hfftn(
    input: Tensor, s: _Axes | None = None, dim: _Axes | None = None, norm: str | None = None
) -> Tensor:
    sizes, axes = _extent(input, s, dim)
    if s is None or s[-1] == -1:
        sizes = (*sizes[:-1], 2 * (sizes[-1] - 1))
    return ops.irfftn(conjugate(input), sizes, axes, _opposite(norm))


def ihfftn(
    input: Tensor, s: _Axes | None = None, dim: _Axes | None = None, norm: str | None = None
) -> Tensor:
    sizes, axes = _extent(input, s, dim)
    return ops.conj(ops.rfftn(input, sizes, axes, _opposite(norm)))


def hfft2(
    input: Tensor, s: _Axes | None = None, dim: _Axes = (-2, -1), norm: str | None = None
) -> Tensor:
    return hfftn(input, s, dim, norm)


def ihfft2(
    input: Tensor, s: _Axes | None = None, dim: _Axes = (-2, -1), norm: str | None = None
) -> Tensor:
    return ihfftn(input, s, dim, norm)


def _opposite(norm: str | None) -> str:
    if norm is None or norm == "backward":
        return "forward"
    return "backward" if norm == "forward" else norm


def _extent(x: Tensor, s: _Axes | None, dim: _Axes | None) -> tuple[tuple[int, ...], ...]:
    """The lengths and the axes, with those that are left out or -1 filled in."""
    axes = range(x.ndim - (x.ndim if s is None else len(s)), x.ndim) if dim is None else dim
    if s is not None and len(s) != len(axes):
        raise ValueError("s and dim must have the same length")
    sizes = [x.shape[axis] if s is None or s[at] == -1 else s[at] for at, axis in enumerate(axes)]
    return tuple(sizes), tuple(axes)
