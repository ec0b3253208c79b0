"""The singular value decomposition, and the pseudoinverse."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, nn, ops

from ..._shared.matrices import SVD, default_rtol, pinv_gradient
from .._support.matrices import DOUBLE, adjoint, reciprocal_where
from .._support.promotion import COMPLEX, as_dtype
from .._support.results import named


def svd(input: Tensor, full_matrices: bool = True, *, driver: str | None = None) -> Any:
    """`driver` chooses among CUDA's algorithms in torch. MindSpore has only one."""
    u, s, v = _Decomposition(full_matrices)(input)
    return named(SVD, u, s, adjoint(v))


def pinv(
    input: Tensor,
    rcond: Any = None,
    hermitian: bool = False,
    *,
    atol: Any = None,
    rtol: Any = None,
) -> Tensor:
    if 0 in input.shape:
        return ops.swapaxes(input, -1, -2)
    x = ops.stop_gradient(input)
    if hermitian:
        # Only the lower triangle is read. MindSpore's `Eigh` takes no batch.
        ones = ops.ones(x.shape[-2:])
        x = x * ops.tril(ones).astype(x.dtype) + adjoint(x * ops.tril(ones, -1).astype(x.dtype))
    u, s, v = _decomposed(x, False)
    floor = as_dtype(0.0 if atol is None else atol, s.dtype)
    share = rtol if rcond is None else rcond
    if share is None:
        share = (floor <= 0).astype(s.dtype) * default_rtol(x.shape, x.dtype in DOUBLE)
    cutoff = ops.maximum(floor, as_dtype(share, s.dtype) * s[..., 0])
    inverted = reciprocal_where(s > ops.expand_dims(cutoff, -1), s).astype(x.dtype)
    return _Pseudoinverse()(input, (v * ops.expand_dims(inverted, -2)) @ adjoint(u))


def _decomposed(x: Tensor, full_matrices: bool) -> tuple[Tensor, Tensor, Tensor]:
    s, u, v = ops.svd(x, full_matrices)
    return u, ops.real(s) if s.dtype in COMPLEX else s, v


class _Decomposition(nn.Cell):
    """MindSpore has no gradient for most full matrices. In torch the extra vectors have none."""

    def __init__(self, full_matrices: bool) -> None:
        super().__init__()
        self.full_matrices = full_matrices

    def construct(self, x: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        return _decomposed(x, self.full_matrices)

    def bprop(self, x: Tensor, factors: Any, grads: Any) -> tuple[Tensor]:
        if x.dtype in COMPLEX:
            raise NotImplementedError("svd has no gradient for complex matrices")
        count, s = factors[1].shape[-1], ops.expand_dims(factors[1], -2)
        u, v = factors[0][..., :count], factors[2][..., :count]
        of_u, of_v = grads[0][..., :count], grads[2][..., :count]
        left, right = adjoint(u) @ of_u, adjoint(v) @ of_v
        gaps = (s - adjoint(s)) * (s + adjoint(s))
        turn = (left - adjoint(left)) * s + adjoint(s) * (right - adjoint(right))
        stretch = ops.eye(count, dtype=s.dtype) * ops.expand_dims(grads[1], -2)
        grad = u @ (turn * reciprocal_where(gaps != 0, gaps) + stretch) @ adjoint(v)
        if x.shape[-2] > count:
            grad = grad + ((of_u - u @ left) * reciprocal_where(s > 0, s)) @ adjoint(v)
        if x.shape[-1] > count:
            grad = grad + (u * reciprocal_where(s > 0, s)) @ adjoint(of_v - v @ right)
        return (grad,)


class _Pseudoinverse(nn.Cell):
    """Gives a pseudoinverse torch's gradient."""

    def construct(self, a: Tensor, inverse: Tensor) -> Tensor:
        return inverse.copy()

    def bprop(self, a: Tensor, inverse: Tensor, result: Tensor, grad: Tensor) -> tuple[Tensor, ...]:
        return pinv_gradient(a, result, grad, adjoint), ops.zeros_like(inverse)
