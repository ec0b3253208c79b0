"""Tensors of a given size."""

from __future__ import annotations

from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .._shared.sizes import spread
from ._support.promotion import is_number, result_dtype


def zeros(
    *sizes: Any,
    size: Any = None,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool = False,
) -> Tensor:
    return paddle.zeros(spread(sizes, size), dtype, device=device, requires_grad=requires_grad)


def ones(
    *sizes: Any,
    size: Any = None,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool = False,
) -> Tensor:
    return paddle.ones(spread(sizes, size), dtype, device=device, requires_grad=requires_grad)


def empty(
    *sizes: Any,
    size: Any = None,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool = False,
) -> Tensor:
    return paddle.empty(spread(sizes, size), dtype, device=device, requires_grad=requires_grad)


def full(
    size: Any,
    fill_value: Any,
    *,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool = False,
) -> Tensor:
    value = fill_value.item() if isinstance(fill_value, np.generic) else fill_value
    # Paddle makes floats of an int.
    kind = result_dtype(value) if dtype is None else dtype
    if kind == paddle.bool and is_number(value):
        value = value != 0
    return paddle.full(size, value, kind, device=device, requires_grad=requires_grad)


def zeros_like(
    input: Tensor, *, dtype: Any = None, device: Any = None, requires_grad: bool = False
) -> Tensor:
    return paddle.zeros_like(input, dtype, device=device, requires_grad=requires_grad)


def ones_like(
    input: Tensor, *, dtype: Any = None, device: Any = None, requires_grad: bool = False
) -> Tensor:
    return paddle.ones_like(input, dtype, device=device, requires_grad=requires_grad)


def empty_like(
    input: Tensor, *, dtype: Any = None, device: Any = None, requires_grad: bool = False
) -> Tensor:
    return paddle.empty_like(input, dtype, device=device, requires_grad=requires_grad)


def full_like(
    input: Tensor,
    fill_value: Any,
    *,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool = False,
) -> Tensor:
    # The native `full_like` refuses some values that torch converts.
    is_eager = paddle.in_dynamic_mode()
    return full(
        input.shape if is_eager else paddle.shape(input),
        fill_value,
        dtype=input.dtype if dtype is None else dtype,
        device=input.place if is_eager and device is None else device,
        requires_grad=requires_grad,
    )


def eye(
    n: int,
    m: int | None = None,
    *,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool = False,
) -> Tensor:
    return paddle.eye(n, m, dtype, device=device, requires_grad=requires_grad)
