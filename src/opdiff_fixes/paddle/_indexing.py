"""Subscripts: `getitem(x, index)` is `x[index]`, and `setitem` assigns to it.

With tensors or lists in the subscript, Paddle misplaces axes after None or on a non-contiguous
tensor, and an assigned value's gradient is wrong.
"""

from __future__ import annotations

from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .._shared.sizes import inverse
from .._shared.subscripts import BASIC, check_mask, leading, selection, separated, trimmed
from ._masking import masked_fill_
from ._support.promotion import HALF, as_dtype, is_number
from ._support.writing import is_tracked, overwrite

_PLAIN = (slice, type(None), type(...))
_SEQUENCES = (list, tuple, range, np.ndarray, bool, np.bool_)


def getitem(input: Tensor, index: Any) -> Tensor:
    parts, spans = _parsed(index)
    if max(spans, default=BASIC) == BASIC:
        return input[parts]
    basic, axes = separated(parts, spans, input.ndim)
    view, tensors = _view(input, basic), _tensors(parts, spans)
    if paddle.in_dynamic_mode():
        if 0 in view.shape or any(0 in x.shape for x in tensors):
            shape, _ = selection(view.shape, axes, _positions(view, axes, tensors)[0].shape)
            return view.reshape([-1])[:0].reshape(shape)
        view = view if view.is_contiguous() else view.clone()
    return view[_subscript(axes, tensors)]


def setitem(input: Tensor, index: Any, value: Any) -> Tensor:
    parts, spans = _parsed(index)
    if not (is_number(value) or paddle.is_tensor(value)):
        value = paddle.to_tensor(value)
    value = as_dtype(value, input.dtype)
    basic, axes = separated(parts, spans, input.ndim)
    tensors = _tensors(parts, spans)
    if not axes:
        _assign(input, basic, value)
    elif not paddle.in_dynamic_mode():
        view = _view(input, basic).clone()
        view[_subscript(axes, tensors)] = value
        _assign(input, basic, view)
    elif _is_whole(basic) and _fills(input, tensors, value):
        masked_fill_(input, tensors[0], value)
    else:
        _put(input, basic, axes, tensors, value)
    return input


def _parsed(index: Any) -> tuple[tuple[Any, ...], list[int]]:
    parts, spans = [], []
    for part in index if isinstance(index, tuple) else (index,):
        span = BASIC
        if isinstance(part, _SEQUENCES):
            array = np.asarray(part)
            part = paddle.to_tensor(
                array if array.dtype.kind == "b" or array.size else array.astype("int64")
            )
        if not (isinstance(part, _PLAIN) or is_number(part)):
            if part.dtype in (paddle.bool, paddle.uint8):
                part, span = part.astype(paddle.bool), part.ndim
            elif part.ndim:
                part, span = part.astype(paddle.int64) if part.dtype == paddle.int32 else part, 1
        parts.append(part)
        spans.append(span)
    return tuple(parts), spans


def _tensors(parts: tuple[Any, ...], spans: list[int]) -> list[Tensor]:
    return [x if span else x.reshape([1]) for x, span in zip(parts, spans) if span != BASIC]


def _is_whole(basic: tuple[Any, ...]) -> bool:
    return all(isinstance(part, slice) and part == slice(None) for part in basic)


def _view(x: Tensor, basic: tuple[Any, ...]) -> Tensor:
    return x if _is_whole(basic) else x[basic]


def _subscript(axes: list[int], tensors: list[Tensor]) -> tuple[Any, ...]:
    """The tensors, with `:` for the axes between them."""
    parts: list[Any] = []
    used = axis = 0
    for x in tensors:
        span = x.ndim if x.dtype == paddle.bool else 1
        parts += [slice(None)] * (axes[used] - axis) + [x]
        axis, used = axes[used] + span, used + span
    return tuple(parts)


def _positions(view: Tensor, axes: list[int], tensors: list[Tensor]) -> list[Tensor]:
    """For each indexed axis, checked and of one shape."""
    positions: list[Tensor] = []
    for x in tensors:
        axis = axes[len(positions)]
        if x.dtype == paddle.bool:
            check_mask(x.shape, view.shape[axis : axis + x.ndim])
            found = paddle.nonzero(x)
            positions += [found[:, column].clone() for column in range(x.ndim)]
        elif 0 in x.shape:
            positions.append(x)
        else:
            # `index_select` checks them, where `index_put` would write out of bounds.
            checked = paddle.index_select(paddle.arange(view.shape[axis]), x.flatten())
            positions.append(checked.reshape(x.shape))
    return list(paddle.broadcast_tensors(positions)) if len(tensors) > 1 else positions


def _fills(x: Tensor, tensors: list[Tensor], value: Tensor) -> bool:
    """Whether one mask covers the tensor, and one number goes wherever it is set."""
    mask = tensors[0]
    is_plain = mask.dtype == paddle.bool and mask.shape == x.shape
    return is_plain and value.ndim == 0 and not is_tracked(value)


def _assign(x: Tensor, basic: tuple[Any, ...], value: Tensor) -> None:
    ndim = sum(part is None or isinstance(part, slice) for part in basic)
    if value.ndim > ndim:
        value = value.reshape(trimmed(value.shape, ndim))
    if x.ndim == 0:
        overwrite(x, value.reshape([]))
    elif value.ndim and any(part is None for part in basic):
        # Paddle misplaces the new axes.
        plain = tuple([part for part in basic if part is not None])
        x[plain] = value.broadcast_to(x[basic].shape).reshape(x[plain].shape)
    else:
        x[basic] = value


def _put(
    x: Tensor, basic: tuple[Any, ...], axes: list[int], tensors: list[Tensor], value: Tensor
) -> None:
    view = _view(x, basic)
    positions = _positions(view, axes, tensors)
    shape, positions_first = selection(view.shape, axes, positions[0].shape)
    value = value.reshape(trimmed(value.shape, len(shape)))
    if 0 in shape:
        return
    value = value.broadcast_to(shape)
    if view is x and x.is_contiguous() and not is_tracked(x, value):
        x[_subscript(axes, positions)] = value
        return
    order = leading(axes, view.ndim)
    wide = paddle.float32 if x.dtype in HALF else x.dtype
    old, value = view.transpose(order).clone(), value.transpose(positions_first)
    new = paddle.index_put(old.astype(wide), tuple(positions), value.astype(wide))
    _assign(x, basic, new.astype(x.dtype).transpose(inverse(order)))
