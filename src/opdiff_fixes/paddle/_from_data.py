"""Tensors from numbers, lists, arrays and other tensors."""

from __future__ import annotations

from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from ._support.promotion import COMPLEX, NAMES


def tensor(
    data: Any, *, dtype: Any = None, device: Any = None, requires_grad: bool = False
) -> Tensor:
    if paddle.is_tensor(data):
        copy = _converted(data.detach(), dtype, device).clone()
        copy.stop_gradient = not requires_grad
        return copy
    elements = list(data) if isinstance(data, range) else data
    if dtype == paddle.float64 and not paddle.in_dynamic_mode():
        # Compiled, Python's floats would pass through float32.
        elements = np.asarray(elements, "float64")
    return paddle.tensor(elements, dtype, device, requires_grad)


def as_tensor(data: Any, dtype: Any = None, device: Any = None) -> Tensor:
    """Paddle's always copies, and cuts a tensor off from its gradient."""
    if paddle.is_tensor(data):
        return _converted(data, dtype, device)
    if _can_share(data, dtype, device):
        return paddle.from_dlpack(data)
    return tensor(data, dtype=dtype, device=device)


def asarray(
    obj: Any,
    *,
    dtype: Any = None,
    device: Any = None,
    copy: bool | None = None,
    requires_grad: bool | None = None,
) -> Tensor:
    result = as_tensor(obj, dtype, device)
    is_shared = result is obj or _can_share(obj, dtype, device)
    if copy is False and not is_shared and 0 not in result.shape:
        raise ValueError("copy is False, but the result cannot share the memory of obj")
    if copy and is_shared:
        result = result.clone()
    if requires_grad is not None and result.stop_gradient == requires_grad:
        result = result.detach()
        result.stop_gradient = not requires_grad
    return result


def FloatTensor(*data: Any) -> Tensor:
    return _typed(data, paddle.float32)


def DoubleTensor(*data: Any) -> Tensor:
    return _typed(data, paddle.float64)


def HalfTensor(*data: Any) -> Tensor:
    return _typed(data, paddle.float16)


def LongTensor(*data: Any) -> Tensor:
    return _typed(data, paddle.int64)


def IntTensor(*data: Any) -> Tensor:
    return _typed(data, paddle.int32)


def ShortTensor(*data: Any) -> Tensor:
    return _typed(data, paddle.int16)


def CharTensor(*data: Any) -> Tensor:
    return _typed(data, paddle.int8)


def ByteTensor(*data: Any) -> Tensor:
    return _typed(data, paddle.uint8)


def BoolTensor(*data: Any) -> Tensor:
    return _typed(data, paddle.bool)


def _typed(data: tuple[Any, ...], dtype: Any) -> Tensor:
    """Ints are sizes, and anything else is the elements."""
    if all(isinstance(length, (int, np.integer)) for length in data):
        return paddle.empty(data or (0,), dtype)
    (elements,) = data
    return tensor(elements, dtype=dtype)


def _converted(x: Tensor, dtype: Any, device: Any) -> Tensor:
    if dtype is not None and dtype != x.dtype:
        is_cut = x.dtype in COMPLEX and dtype not in COMPLEX and dtype != paddle.bool
        x = (x.real() if is_cut else x).astype(dtype)
    return x if device is None else x.to(device)


def _can_share(data: Any, dtype: Any, device: Any) -> bool:
    return (
        isinstance(data, np.ndarray)
        and data.flags.carray
        and data.size > 0
        and data.dtype.isnative
        and data.dtype.name in (NAMES.values() if dtype is None else (NAMES.get(dtype),))
        and paddle.in_dynamic_mode()
        and str(paddle.get_device() if device is None else device) in ("cpu", "Place(cpu)")
    )
