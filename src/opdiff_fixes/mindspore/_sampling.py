"""Random tensors. `manual_seed` governs them all."""

from __future__ import annotations

from typing import Any

import mindspore
from mindspore import Tensor, mint, ops

from .._shared.sizes import spread
from ._support.drawing import draws
from ._support.making import placed
from ._support.promotion import FLOATING, HALF, as_dtype


def manual_seed(seed: int) -> None:
    """`ops` and the initializers have one seed, of 32 bits, and `mint` has another."""
    mindspore.set_seed(seed % (2**32 - 1))
    mindspore.manual_seed(seed % 2**63)


@draws
def rand(
    *sizes: Any,
    size: Any = None,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool = False,
) -> Tensor:
    drawn = ops.rand(spread(sizes, size))
    if dtype in HALF:
        # Rounding to the nearest would reach 1.
        levels = 2048 if dtype == mindspore.float16 else 256
        drawn = ops.floor(drawn * levels) / levels
    return placed(_as_float(drawn, dtype), device, requires_grad)


@draws
def randn(
    *sizes: Any,
    size: Any = None,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool = False,
) -> Tensor:
    return placed(_as_float(ops.randn(spread(sizes, size)), dtype), device, requires_grad)


@draws
def randperm(
    n: int, *, dtype: Any = None, device: Any = None, requires_grad: bool = False
) -> Tensor:
    """MindSpore's gives the same order at every call, or else ignores the global seed."""
    order = ops.range(0, n, 1)
    order = ops.shuffle(order) if n > 1 else order
    return placed(order if dtype is None else as_dtype(order, dtype), device, requires_grad)


@draws
def bernoulli(input: Tensor, p: float | None = None) -> Tensor:
    """MindSpore's takes only the shape from `input`."""
    chances = ops.cast(input, mindspore.float32) if p is None else p
    return ops.cast(ops.rand(input.shape) < chances, input.dtype)


@draws
def multinomial(input: Tensor, num_samples: int, replacement: bool = False) -> Tensor:
    if input.ndim not in (1, 2) or num_samples < 1:
        raise ValueError("multinomial takes 1 or 2 axes of weights, and draws at least one sample")
    weights = ops.cast(input, mindspore.float32) if input.dtype in HALF else input
    if replacement or num_samples == 1:
        return ops.cast(ops.multinomial(weights, num_samples, True), mindspore.int64)
    if num_samples > input.shape[-1]:
        raise ValueError("without replacement, num_samples cannot exceed the number of weights")
    # MindSpore's adds 1e-6 to every weight here, so it draws what has no chance.
    keys = mint.log(ops.rand(input.shape)) / ops.stop_gradient(weights)
    return ops.cast(ops.topk(keys, num_samples)[1], mindspore.int64)


def _as_float(drawn: Tensor, dtype: Any) -> Tensor:
    if dtype is None:
        return drawn
    if dtype not in FLOATING:
        raise TypeError(f"dtype must be a floating-point one, but is {dtype}")
    return as_dtype(drawn, dtype)
