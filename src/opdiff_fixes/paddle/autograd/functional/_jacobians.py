"""Jacobians and Hessians in torch's shapes, where Paddle's are one flat matrix."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor


def jacobian(
    func: Callable[..., Any],
    inputs: Tensor | tuple[Tensor, ...],
    create_graph: bool = False,
    strict: bool = False,
    vectorize: bool = False,
    strategy: str = "reverse-mode",
) -> Any:
    """`vectorize` and `strategy` change nothing: each output element takes a backward pass."""
    if not paddle.in_dynamic_mode():
        raise NotImplementedError("call jacobian and hessian outside paddle.jit.to_static")
    is_tuple = isinstance(inputs, tuple)
    with paddle.enable_grad():
        xs = [
            _tracked(x, create_graph) for x in (inputs if isinstance(inputs, tuple) else [inputs])
        ]
        outputs = func(*xs)
        ys = outputs if isinstance(outputs, tuple) else [outputs]
        blocks = [_blocks(y, xs, create_graph, strict) for y in ys]
    found = tuple(row if is_tuple else row[0] for row in blocks)
    return found if isinstance(outputs, tuple) else found[0]


def hessian(
    func: Callable[..., Tensor],
    inputs: Tensor | tuple[Tensor, ...],
    create_graph: bool = False,
    strict: bool = False,
    vectorize: bool = False,
    outer_jacobian_strategy: str = "reverse-mode",
) -> Any:
    def gradient(*xs: Tensor) -> Any:
        y = func(*xs)
        if not isinstance(y, Tensor) or math.prod(y.shape) != 1:
            raise RuntimeError("hessian needs a function that returns a tensor of one element")
        found = _blocks(y.reshape([]), list(xs), True, strict)
        return found if isinstance(inputs, tuple) else found[0]

    return jacobian(gradient, inputs, create_graph, strict)


def _tracked(x: Tensor, create_graph: bool) -> Tensor:
    """A new tensor, so that an input that is given twice counts as two."""
    return x.clone() if create_graph and not x.stop_gradient else x.detach().requires_grad_()


def _blocks(y: Tensor, xs: list[Tensor], create_graph: bool, strict: bool) -> tuple[Tensor, ...]:
    flat, rows = y.reshape([-1]), []
    for at in range(flat.shape[0]):
        grads = [None] * len(xs)
        if not y.stop_gradient:
            grads = paddle.grad(flat[at], xs, None, True, create_graph, allow_unused=True)
        if strict and any(grad is None for grad in grads):
            raise RuntimeError("an output does not depend on an input, which strict=True forbids")
        rows.append([paddle.zeros_like(x) if grad is None else grad for x, grad in zip(xs, grads)])
    if not rows:
        return tuple(paddle.zeros([*y.shape, *x.shape], x.dtype) for x in xs)
    return tuple(
        paddle.stack(column).reshape([*y.shape, *x.shape]) for x, column in zip(xs, zip(*rows))
    )
