"""Lets the shared image transforms work on Paddle's tensors."""

from __future__ import annotations

from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from ..._shared.images.planes import Operations, operations_for
from .promotion import NAMES


class _OnTensors(Operations):
    library = paddle

    def dtype_name(self, x: Tensor) -> str:
        return str(NAMES[x.dtype])

    def constant(self, values: Any, like: Tensor) -> Tensor:
        return paddle.to_tensor(np.array(values, float), like.dtype, like.place)

    def take(self, x: Tensor, indices: Any, axis: int) -> Tensor:
        return x.index_select(paddle.to_tensor(np.array(indices, "int64"), place=x.place), axis)

    def overwrite(self, x: Tensor, values: Tensor) -> Tensor:
        x[...] = values
        return x


def accept_tensors() -> None:
    operations = _OnTensors()
    operations_for.register(Tensor, lambda _: operations)
