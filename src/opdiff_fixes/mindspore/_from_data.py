"""Tensors from numbers, lists, arrays and other tensors."""

from __future__ import annotations

from typing import Any

import mindspore
import numpy as np
from mindspore import Tensor, ops

from ._support.making import cloned, placed
from ._support.promotion import DTYPES, as_dtype


def tensor(
    data: Any, *, dtype: Any = None, device: Any = None, requires_grad: bool = False
) -> Tensor:
    if isinstance(data, Tensor):
        # MindSpore's would share the memory.
        x = cloned(ops.stop_gradient(data))
        return placed(x if dtype is None else as_dtype(x, dtype), device, requires_grad)
    return placed(_constant(data, dtype), device, requires_grad)


def as_tensor(data: Any, dtype: Any = None, device: Any = None) -> Tensor:
    if isinstance(data, Tensor):
        return placed(data if dtype is None else as_dtype(data, dtype), device)
    if _can_share(data, dtype):
        return placed(mindspore.from_numpy(data), device)
    return tensor(data, dtype=dtype, device=device)


@ops.constexpr(reuse_result=False)
def _constant(data: Any, dtype: Any) -> Tensor:
    x = mindspore.tensor(list(data) if isinstance(data, range) else data, dtype)
    is_widened = dtype is None and x.dtype == mindspore.complex128 and not hasattr(data, "dtype")
    return Tensor(x.asnumpy(), mindspore.complex64) if is_widened else x


@ops.constexpr(reuse_result=False)
def _can_share(array: Any, dtype: Any) -> bool:
    if not isinstance(array, np.ndarray):
        return False
    own = DTYPES.get(array.dtype.name) if array.dtype.isnative else None
    return own is not None and dtype in (None, own) and array.flags.carray and array.size > 0
