"""Tensors of a given size."""

from __future__ import annotations

from typing import Any

import mindspore
import numpy as np
from mindspore import Tensor, mint, ops

from .._shared.sizes import spread
from ._support.making import placed
from ._support.promotion import result_dtype


def zeros(
    *sizes: Any,
    size: Any = None,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool = False,
) -> Tensor:
    # Without a dtype, it has no kernel for a 0-d tensor.
    dtype = mindspore.float32 if dtype is None else dtype
    return placed(mint.zeros(spread(sizes, size), dtype=dtype), device, requires_grad)


def ones(
    *sizes: Any,
    size: Any = None,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool = False,
) -> Tensor:
    dtype = mindspore.float32 if dtype is None else dtype
    return placed(mint.ones(spread(sizes, size), dtype=dtype), device, requires_grad)


def empty(
    *sizes: Any,
    size: Any = None,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool = False,
) -> Tensor:
    return placed(mint.empty(spread(sizes, size), dtype=dtype), device, requires_grad)


def full(
    size: Any,
    fill_value: Any,
    *,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool = False,
) -> Tensor:
    if isinstance(fill_value, np.generic):
        fill_value = fill_value.item()
    if dtype is None:
        # MindSpore makes int64 of any number.
        dtype = result_dtype(fill_value)
    if dtype == mindspore.bfloat16:
        filled = ops.cast(ops.full(size, fill_value, dtype=mindspore.float32), dtype)
    else:
        filled = ops.full(size, fill_value, dtype=dtype)
    return placed(filled, device, requires_grad)


def zeros_like(
    input: Tensor, *, dtype: Any = None, device: Any = None, requires_grad: bool = False
) -> Tensor:
    dtype = input.dtype if dtype is None else dtype
    return placed(mint.zeros(input.shape, dtype=dtype), device, requires_grad)


def ones_like(
    input: Tensor, *, dtype: Any = None, device: Any = None, requires_grad: bool = False
) -> Tensor:
    dtype = input.dtype if dtype is None else dtype
    return placed(mint.ones(input.shape, dtype=dtype), device, requires_grad)


def empty_like(
    input: Tensor, *, dtype: Any = None, device: Any = None, requires_grad: bool = False
) -> Tensor:
    dtype = input.dtype if dtype is None else dtype
    return placed(mint.empty(input.shape, dtype=dtype), device, requires_grad)


def full_like(
    input: Tensor,
    fill_value: Any,
    *,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool = False,
) -> Tensor:
    dtype = input.dtype if dtype is None else dtype
    return full(input.shape, fill_value, dtype=dtype, device=device, requires_grad=requires_grad)


def new_zeros(
    input: Tensor,
    *sizes: Any,
    size: Any = None,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool = False,
) -> Tensor:
    dtype = input.dtype if dtype is None else dtype
    return placed(mint.zeros(spread(sizes, size), dtype=dtype), device, requires_grad)


def eye(
    n: int,
    m: int | None = None,
    *,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool = False,
) -> Tensor:
    return placed(ops.eye(n, m, dtype), device, requires_grad)


def tril_indices(
    row: int, col: int, offset: int = 0, *, dtype: Any = mindspore.int64, device: Any = None
) -> Tensor:
    return placed(ops.tril_indices(row, col, offset, dtype=dtype), device)


def triu_indices(
    row: int, col: int, offset: int = 0, *, dtype: Any = mindspore.int64, device: Any = None
) -> Tensor:
    return placed(ops.triu_indices(row, col, offset, dtype=dtype), device)
