"""Subscripts: `getitem(x, index)` is `x[index]`, and `setitem` assigns to it.

MindSpore misreads what follows a mask of several axes, loses the gradient at negative positions,
and gives an assigned value a gradient of the wrong shape where an int drops an axis.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import mindspore
import numpy as np
from mindspore import Tensor, mint, ops

from .._shared.sizes import clamped, inverse
from .._shared.subscripts import (
    BASIC,
    check_mask,
    leading,
    result_order,
    selection,
    separated,
    trimmed,
)
from ._support.making import cloned, nonzero_positions
from ._support.overwriting import _is_compiling
from ._support.promotion import as_dtype

_ALL = slice(None)
_MASKS = (mindspore.bool_, mindspore.uint8)
_separated = ops.constexpr(separated, reuse_result=False)


def getitem(input: Tensor, index: Any) -> Tensor:
    basic, axes, tensors = _parsed(index, input.ndim)
    view = _view(input, basic)
    if not axes:
        return view
    positions = _positions(view, axes, tensors)
    block = positions[0].shape
    if 0 in block or 0 in view.shape:
        return mint.zeros(selection(view.shape, axes, block)[0], dtype=input.dtype)
    if len(axes) == 1:
        return ops.gather(view, positions[0], axes[0])
    taken = ops.gather_nd(_permuted(view, leading(axes, view.ndim)), ops.stack(positions, -1))
    return _permuted(taken, result_order(axes, len(block), view.ndim - len(axes)))


def setitem(input: Tensor, index: Any, value: Any) -> Tensor:
    """It returns `input`, since the compiler drops a call that returns nothing."""
    basic, axes, tensors = _parsed(index, input.ndim)
    values = as_dtype(value, input.dtype)
    if axes:
        values = _put(_view(input, basic), axes, tensors, values, False)
    return _assign(input, basic, values)


def copy_(input: Tensor, other: Tensor, non_blocking: bool = False) -> Tensor:
    """MindSpore's leaves a view unchanged."""
    return _assign(input, (_ALL,) * input.ndim, as_dtype(other, input.dtype))


def index_put(
    input: Tensor, indices: Sequence[Tensor], values: Tensor, accumulate: bool = False
) -> Tensor:
    """MindSpore's changes negative entries in the caller's indices."""
    _, axes, tensors = _parsed(tuple([x if x.ndim else x.reshape(1) for x in indices]), input.ndim)
    return _put(input, axes, tensors, values, accumulate)


def _parsed(index: Any, ndim: int) -> tuple[tuple[Any, ...], list[int], list[Tensor]]:
    parts: list[Any] = []
    spans: list[int] = []
    tensors: list[Tensor] = []
    for given in index if isinstance(index, tuple) else (index,):
        part, span = given if isinstance(given, Tensor) else _converted(given), BASIC
        if isinstance(part, Tensor) and (part.ndim or part.dtype in _MASKS):
            span = part.ndim if part.dtype in _MASKS else 1
            tensors.append(part if span else part.reshape(1))
            part = 0
        elif isinstance(part, Tensor):
            part = int(part)
        parts.append(part)
        spans.append(span)
    basic, axes = _separated(tuple(parts), tuple(spans), ndim)
    return basic, axes, tensors


@ops.constexpr(reuse_result=False)
def _converted(part: Any) -> Any:
    """Sequences and bools become tensors."""
    if not isinstance(part, (list, tuple, range, np.ndarray, bool, np.bool_)):
        return int(part) if isinstance(part, np.integer) else part
    array = np.asarray(part)
    return Tensor(array if array.size or array.dtype.kind == "b" else array.astype("int64"))


@ops.constexpr(reuse_result=False)
def _window(
    basic: tuple[Any, ...], shape: tuple[int, ...]
) -> tuple[tuple[Any, ...], tuple[int, ...], tuple[int, ...]]:
    """A slice of each axis, the shape that these take, and the shape that the subscript takes."""
    slices: list[slice] = []
    kept: list[int] = []
    selected: list[int] = []
    for part in basic:
        if part is None:
            selected.append(1)
            continue
        length = shape[len(kept)]
        if isinstance(part, slice):
            start = 0 if part.start is None else clamped(int(part.start), length)
            stop = length if part.stop is None else clamped(int(part.stop), length)
            step = 1 if part.step is None else int(part.step)
            if step < 1:
                raise ValueError(f"a slice's step must be positive, but is {step}")
            selected.append(max((stop - start + step - 1) // step, 0))
            kept.append(selected[-1])
        elif -length <= part < length:
            start, stop, step = part % length, part % length + 1, 1
            kept.append(1)
        else:
            raise IndexError(f"index {part} is out of bounds for an axis of {length}")
        slices.append(slice(start, stop, step))
    return tuple(slices), tuple(kept), tuple(selected)


def _view(x: Tensor, basic: tuple[Any, ...]) -> Tensor:
    slices, kept, shape = _window(basic, x.shape)
    if 0 in shape:
        # The gradient of an empty slice raises.
        return mint.zeros(shape, dtype=x.dtype)
    if kept == x.shape:
        return x if shape == kept else x.reshape(shape)
    stepped = [axis for axis in range(1, x.ndim - 1) if slices[axis].step > 1]
    if not stepped:
        return x[slices] if shape == kept else x[basic]
    # So does that of a slice with a step on an inner axis.
    for axis in stepped:
        part = slices[axis]
        x = ops.gather(x, ops.range(part.start, part.stop, part.step), axis)
    rest = tuple([_ALL if axis in stepped else slices[axis] for axis in range(x.ndim)])
    return x[rest].reshape(shape)


def _assign(x: Tensor, basic: tuple[Any, ...], value: Tensor) -> Tensor:
    slices, kept, shape = _window(basic, x.shape)
    if 0 in shape:
        return x
    if value.ndim:
        value = _fitted(value, shape)
        value = value if shape == kept else value.reshape(kept)
    if _is_compiling(as_dtype):
        # There an assignment only rebinds the name.
        x.copy_(value if kept == x.shape else _replaced(x, slices, value))
    elif x.ndim == 0:
        x[...] = cloned(value)
    else:
        # Only a slice writes through a view, and leaves the tensor its own memory.
        x[_ALL if kept == x.shape else slices] = value
    return x


def _replaced(x: Tensor, slices: tuple[Any, ...], value: Tensor) -> Tensor:
    x[slices] = value
    return x


def _fitted(value: Tensor, shape: tuple[int, ...]) -> Tensor:
    if value.ndim > len(shape):
        value = value.reshape(trimmed(value.shape, len(shape)))
    return value if value.shape == shape else mint.broadcast_to(value, shape)


def _permuted(x: Tensor, order: tuple[int, ...]) -> Tensor:
    return x if order == tuple(range(x.ndim)) else ops.transpose(x, order)


def _positions(view: Tensor, axes: list[int], tensors: list[Tensor]) -> list[Tensor]:
    """For each indexed axis, counted from the front and of one shape."""
    positions: list[Tensor] = []
    for x in tensors:
        axis = axes[len(positions)]
        if x.dtype in _MASKS:
            check_mask(x.shape, view.shape[axis : axis + x.ndim])
            positions = positions + nonzero_positions(x)
        else:
            wide = as_dtype(x, mindspore.int64)
            positions.append(mint.where(wide < 0, wide + view.shape[axis], wide))
    if len(tensors) == 1:
        return positions
    block = _broadcast_shape(tuple([x.shape for x in positions]))
    return [_fitted(x, block) for x in positions]


@ops.constexpr
def _broadcast_shape(shapes: tuple[tuple[int, ...], ...]) -> tuple[int, ...]:
    return np.broadcast_shapes(*shapes)


def _put(x: Tensor, axes: list[int], tensors: list[Tensor], value: Tensor, adds: bool) -> Tensor:
    """A copy with the value written or added."""
    mask = tensors[0]
    if not adds and value.ndim == 0 and mask.dtype == mindspore.bool_ and mask.shape == x.shape:
        return mint.where(mask, value, x)
    positions = _positions(x, axes, tensors)
    shape, positions_first = selection(x.shape, axes, positions[0].shape)
    if 0 in shape:
        return cloned(x)
    order = leading(axes, x.ndim)
    updates = _permuted(_fitted(value, shape), positions_first)
    write = ops.tensor_scatter_add if adds else ops.tensor_scatter_update
    return _permuted(write(_permuted(x, order), ops.stack(positions, -1), updates), inverse(order))
