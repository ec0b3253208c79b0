"""Max pooling."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor
from paddle.nn import functional as native

from ...._shared.window_tables import window_places
from ...._shared.windows import Axes, Size, lacks_batch, per_axis, pooling_window, rounding

_Window = tuple[Axes, Axes, Axes]
_MAXIMA: tuple[Any, ...] = (native.max_pool1d, native.max_pool2d, native.max_pool3d)


def max_pool1d(
    input: Tensor,
    kernel_size: Size,
    stride: Size | None = None,
    padding: Size = 0,
    dilation: Size = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    window = pooling_window(1, kernel_size, stride, padding)
    return _pooled(input, window, per_axis(dilation, 1, "dilation"), ceil_mode, return_indices)


def max_pool2d(
    input: Tensor,
    kernel_size: Size,
    stride: Size | None = None,
    padding: Size = 0,
    dilation: Size = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    window = pooling_window(2, kernel_size, stride, padding)
    return _pooled(input, window, per_axis(dilation, 2, "dilation"), ceil_mode, return_indices)


def max_pool3d(
    input: Tensor,
    kernel_size: Size,
    stride: Size | None = None,
    padding: Size = 0,
    dilation: Size = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    window = pooling_window(3, kernel_size, stride, padding)
    return _pooled(input, window, per_axis(dilation, 3, "dilation"), ceil_mode, return_indices)


def _pooled(
    input: Tensor, window: _Window, dilation: Axes, ceil_mode: bool, return_indices: bool
) -> Any:
    kernel, steps, pads = window
    is_single = lacks_batch(input.ndim, len(kernel))
    x = input.unsqueeze(0) if is_single else input
    lengths = x.shape[2:]
    way = rounding(lengths, kernel, steps, pads, ceil_mode) if max(dilation) == 1 else "neither"
    tables = []
    if way == "neither":
        # Paddle has no dilation, and keeps a window that starts beyond the input. So torch's
        # windows are laid side by side first.
        places = window_places(lengths, kernel, steps, pads, dilation, ceil_mode)
        tables = [paddle.to_tensor(table) for table in places]
        for at, table in enumerate(tables):
            x = paddle.index_select(x, table, at + 2)
        steps, pads = kernel, (0,) * len(kernel)
    largest = _MAXIMA[len(kernel) - 1]
    values = largest(x, kernel, steps, pads, ceil_mode=way == "up")
    if not return_indices:
        return values.squeeze(0) if is_single else values
    # The kernel with indices gives -1 for a window without a number, and its gradient writes there.
    found = largest(x.detach(), kernel, steps, pads, return_mask=True, ceil_mode=way == "up")[1]
    indices = found.astype("int64").clip(min=0)
    if len(tables) > 0:
        indices = _traced_back(indices, tables, lengths)
    return (values.squeeze(0), indices.squeeze(0)) if is_single else (values, indices)


def _traced_back(indices: Tensor, tables: list[Tensor], lengths: Any) -> Tensor:
    """From flat positions among the windows to flat positions in the input."""
    origins = tables[0]
    for table, n in zip(tables[1:], lengths[1:]):
        origins = origins.unsqueeze(-1) * n + table
    return paddle.gather(origins.flatten(), indices.flatten()).reshape(indices.shape)
