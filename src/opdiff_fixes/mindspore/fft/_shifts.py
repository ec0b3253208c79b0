"""Moving the zero frequency. The gradient of MindSpore's own depends on earlier calls."""

from __future__ import annotations

from collections.abc import Sequence

from mindspore import Tensor, ops


def fftshift(input: Tensor, dim: int | Sequence[int] | None = None) -> Tensor:
    return _halves_swapped(input, dim, 1)


def ifftshift(input: Tensor, dim: int | Sequence[int] | None = None) -> Tensor:
    return _halves_swapped(input, dim, 0)


def _halves_swapped(x: Tensor, dim: int | Sequence[int] | None, rounding: int) -> Tensor:
    for axis in range(x.ndim) if dim is None else (dim,) if isinstance(dim, int) else dim:
        length = x.shape[axis]
        if length > 1:
            cut = (length + rounding) // 2
            x = ops.cat([ops.narrow(x, axis, cut, length - cut), ops.narrow(x, axis, 0, cut)], axis)
    return x
