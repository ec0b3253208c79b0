"""New parameters, initialised by Paddle's own generator so that `paddle.seed` governs them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import paddle
from paddle import Tensor
from paddle.nn import initializer


def uniform(shape: Sequence[int], bound: float, dtype: Any = None, device: Any = None) -> Tensor:
    return _created(shape, initializer.Uniform(-bound, bound), dtype, device)


def normal(shape: Sequence[int], dtype: Any = None, device: Any = None) -> Tensor:
    return _created(shape, initializer.Normal(), dtype, device)


def filled(shape: Sequence[int], value: float, dtype: Any = None, device: Any = None) -> Tensor:
    return _created(shape, initializer.Constant(value), dtype, device)


def _created(shape: Sequence[int], values: Any, dtype: Any, device: Any) -> Tensor:
    # Unlike `paddle.create_parameter`, a layer's takes a device.
    return paddle.nn.Layer().create_parameter(
        list(shape), None, dtype or paddle.get_default_dtype(), False, values, device
    )
