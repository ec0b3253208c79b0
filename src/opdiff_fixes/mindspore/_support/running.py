"""Running statistics, where no kernel updates them."""

from __future__ import annotations

from mindspore import Tensor, ops

from .promotion import as_dtype
from .reducing import widened


def track(running: Tensor, latest: Tensor, momentum: float | Tensor) -> None:
    moved = widened(running) * (1 - momentum) + latest * momentum
    ops.assign(running, ops.stop_gradient(as_dtype(moved, running.dtype)))
