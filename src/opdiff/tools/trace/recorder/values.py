"""Arguments as JSON with their arrays beside it, and what makes two calls count as one."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import torch

_SAMPLED = 64


class Unrecordable(Exception):
    """The message says why, for the user."""


def dtype_name(dtype: Any) -> str:
    return str(dtype).rpartition(".")[2]


def tensors_in(value: Any) -> list[Any]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, (list, tuple)):
        return [tensor for item in value for tensor in tensors_in(item)]
    return [value] if isinstance(value, (torch.Tensor, np.ndarray)) else []


def as_array(tensor: Any) -> Any:
    """A copy, since the call may overwrite its input."""
    if type(tensor) not in (torch.Tensor, torch.nn.Parameter):
        raise Unrecordable(f"an argument is a {type(tensor).__name__}")
    plain = tensor.detach()
    return (plain.float() if plain.dtype == torch.bfloat16 else plain).numpy(force=True).copy()


def encoded(value: Any, arrays: dict[str, Any]) -> Any:
    """With the tags of inputs/codec.py. `stored` names an entry of `arrays`."""
    if isinstance(value, (torch.Tensor, np.ndarray)):
        is_tensor, key = isinstance(value, torch.Tensor), f"a{len(arrays)}"
        arrays[key] = as_array(value) if is_tensor else value.copy()
        if arrays[key].dtype.kind not in "biufc":
            raise Unrecordable("an array does not hold numbers")
        return {"stored": key, "of": dtype_name(value.dtype) if is_tensor else ""}
    if isinstance(value, np.generic):
        return encoded(value.item(), arrays)
    if isinstance(value, (list, tuple)):
        items = [encoded(item, arrays) for item in value]
        return items if isinstance(value, list) else {"tuple": items}
    if isinstance(value, slice):
        return {"slice": encoded([value.start, value.stop, value.step], arrays)}
    if isinstance(value, torch.dtype):
        return {"dtype": dtype_name(value)}
    if isinstance(value, complex):
        return {"complex": repr(value)}
    if value is None or type(value) in (bool, int, float, str):
        return value
    if value is ...:
        return {"ellipsis": None}
    raise Unrecordable(f"an argument is a {type(value).__name__}")


def outline(value: Any) -> Any:
    """All of an argument but its elements."""
    if isinstance(value, (torch.Tensor, np.ndarray)):
        return tuple(value.shape), value.dtype
    if isinstance(value, dict):
        return tuple((key, outline(item)) for key, item in value.items())
    if isinstance(value, (list, tuple)):
        return tuple(map(outline, value[:_SAMPLED]))
    return repr(value) if isinstance(value, (int, float, str, slice, torch.dtype)) else type(value)


def traits(tensor: Any) -> tuple[Any, ...]:
    """What often decides a divergence: a negative label, a NaN, a scale."""
    if isinstance(tensor, np.ndarray) or not tensor.numel() or tensor.is_complex():
        return (tensor.dtype,)
    low, high = map(float, torch.aminmax(tensor.detach()))
    size = max(-low, high)
    scale = round(math.log10(size) / 3) if 0 < size < math.inf else repr(size)
    return tensor.dtype, low < 0, scale


def fingerprint(result: Any) -> dict[str, Any] | None:
    """Enough of the first tensor to tell whether a replay is the same call."""
    first = next(iter(tensors_in(result)), None)
    if first is None:
        return None
    flat = as_array(first).reshape(-1) if isinstance(first, torch.Tensor) else first.reshape(-1)
    step = max(flat.size // _SAMPLED, 1) | 1
    values = flat[::step].real.astype(float).tolist()
    return {
        "shape": list(first.shape),
        "dtype": dtype_name(first.dtype),
        "step": step,
        "values": values,
    }
