"""Random tensors. `manual_seed` governs them all."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor

from .._shared.sizes import spread
from ._support.promotion import FLOATING
from ._support.writing import overwrite

_DRAWN_BITS = 21
"""Paddle's `randint` has 32-bit bounds, so three draws of this many bits make a wider one."""


def manual_seed(seed: int) -> None:
    paddle.seed(seed % 2**63)


def rand(
    *sizes: Any,
    size: Any = None,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool = False,
) -> Tensor:
    return paddle.rand(spread(sizes, size), dtype, device=device, requires_grad=requires_grad)


def randn(
    *sizes: Any,
    size: Any = None,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool = False,
) -> Tensor:
    return paddle.randn(spread(sizes, size), dtype, device=device, requires_grad=requires_grad)


def randperm(
    n: int, *, dtype: Any = None, device: Any = None, requires_grad: bool = False
) -> Tensor:
    order = paddle.randperm(n, device=device)
    order = order if dtype is None else order.astype(dtype)
    order.stop_gradient = not requires_grad
    return order


def multinomial(input: Tensor, num_samples: int, replacement: bool = False) -> Tensor:
    return paddle.multinomial(input, num_samples, replacement)


def random_(input: Tensor, *bounds: int | None, to: int | None = None) -> Tensor:
    """A single bound is the end of the range."""
    if to is not None:
        bounds = (*bounds, to)
    start, end = ((0, None), (0, *bounds), bounds)[len(bounds)]
    start = start or 0
    span = (_largest_whole(input.dtype) + 1 if end is None else end) - start
    if not 0 < span <= 2**63:
        raise ValueError(f"cannot draw from {start} up to {end}")
    if span < 2**31:
        return overwrite(input, paddle.randint(0, span, input.shape) + start)
    high, middle, low = paddle.randint(0, 2**_DRAWN_BITS, [3, *input.shape])
    shift = paddle.full([], 2**_DRAWN_BITS, paddle.int64)
    draws = (high * shift + middle) * shift + low
    if span < 2**63:
        draws = draws % paddle.to_tensor(span)
    return overwrite(input, draws + paddle.to_tensor(start))


def geometric_(input: Tensor, p: float) -> Tensor:
    """The number of trials up to the first success. Paddle's is not rounded to one."""
    if not 0 < p < 1:
        raise ValueError(f"p must lie between 0 and 1, but is {p}")
    draws = paddle.rand(input.shape, paddle.float32)
    return overwrite(input, paddle.floor(paddle.log1p(-draws) / math.log1p(-p)) + 1)


def _largest_whole(dtype: Any) -> int:
    """Up to which the dtype holds every integer."""
    if dtype in FLOATING:
        return int(2 / paddle.finfo(dtype).eps)
    return 1 if dtype == paddle.bool else int(paddle.iinfo(dtype).max)
