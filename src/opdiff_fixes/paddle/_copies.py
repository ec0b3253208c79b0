"""Casting a tensor, and overwriting its elements or its storage."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import paddle
from paddle import Tensor

from ._from_data import as_tensor
from ._support.writing import overwrite
from ._views import as_strided


def type(input: Tensor, dtype: Any, non_blocking: bool = False) -> Tensor:
    return as_tensor(input, dtype)


def copy_(input: Tensor, other: Tensor, non_blocking: bool = False) -> Tensor:
    """Paddle's takes over the shape of `other`, where torch broadcasts it."""
    if not paddle.in_dynamic_mode():
        return overwrite(input, other)
    fits = other.dtype == input.dtype and other.shape == input.shape
    if fits and input.stop_gradient and other.stop_gradient and input.is_contiguous():
        input.copy_(other)
        return input
    return overwrite(input, other if other.place == input.place else other.to(input.place))


def set_(
    input: Tensor,
    source: Tensor | None = None,
    storage_offset: int = 0,
    size: Sequence[int] | None = None,
    stride: Sequence[int] | None = None,
) -> Tensor:
    """Paddle's copies a non-contiguous source, and reads the copy with the old strides."""
    if source is None:
        return input.set_()
    if source.dtype != input.dtype:
        raise TypeError(f"source must be {input.dtype}, but is {source.dtype}")
    if size is None:
        view = as_strided(source.detach(), source.shape, source.strides)
    else:
        stride = paddle.empty(size).strides if stride is None else stride
        view = as_strided(source.detach(), size, stride, storage_offset)
    view._share_underline_tensor_to(input)
    return input
