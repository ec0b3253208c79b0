"""Gradient clipping, and parameters as one vector."""

from __future__ import annotations

import math
from collections.abc import Iterable

import paddle
from paddle import Tensor


def clip_grad_norm_(
    parameters: Tensor | Iterable[Tensor],
    max_norm: float,
    norm_type: float = 2.0,
    error_if_nonfinite: bool = False,
    foreach: bool | None = None,
) -> Tensor:
    # Paddle's reads `parameters` twice, and so clips nothing of a generator.
    listed = [parameters] if isinstance(parameters, Tensor) else parameters
    grads = [grad for grad in (param.grad_ for param in listed) if grad is not None]
    if not grads:
        return paddle.zeros([])
    with paddle.no_grad():
        norms = [_norm(grad, float(norm_type)) for grad in grads]
        if any(norm.dtype == paddle.float64 for norm in norms):
            norms = [norm.astype(paddle.float64) for norm in norms]
        total = _norm(paddle.stack(norms), float(norm_type))
        if error_if_nonfinite and not total.isfinite():
            raise RuntimeError(f"the gradients' norm of order {norm_type} is not finite")
        factor = (float(max_norm) / (total + 1e-6)).clip(max=1.0)
        for grad in grads:
            if grad.dtype == factor.dtype:
                grad.multiply_(factor)
            else:
                paddle.assign((grad.astype(factor.dtype) * factor).astype(grad.dtype), grad)
    return total


def _norm(x: Tensor, order: float) -> Tensor:
    if x.dtype in (paddle.float16, paddle.bfloat16):
        x = x.astype(paddle.float32)
    return x.abs().max() if order == math.inf else paddle.linalg.vector_norm(x, order)


def parameters_to_vector(parameters: Iterable[Tensor]) -> Tensor:
    # No gradient passes through Paddle's.
    return paddle.concat([param.reshape([-1]) for param in parameters])
