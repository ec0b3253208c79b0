"""Describes whatever a call returned, in terms that no framework owns."""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from .backends import Backend, dtype_name


def export(value: Any, backend: Backend) -> dict[str, Any]:
    if backend.is_tensor(value):
        dtype = dtype_name(value.dtype)
        return {"form": "tensor", "dtype": dtype, "data": backend.to_numpy(value, dtype)}
    if isinstance(value, (list, tuple)):
        return {"form": "sequence", "items": list(enumerate(export(v, backend) for v in value))}
    if isinstance(value, dict):
        return {"form": "dict", "items": [(str(k), export(v, backend)) for k, v in value.items()]}
    if isinstance(value, (np.ndarray, np.generic)):
        return _numeric("array", value)
    if isinstance(value, (bool, int, float, complex)):
        return _numeric("number", value)
    if type(value).__module__.startswith("PIL."):
        return _numeric("image", value)
    if isinstance(value, str):
        return {"form": "str", "text": value}
    # MindSpore's dtypes are instances of `typing.Float` and the like.
    if value is not None and re.search("typ(e|ing)", str(type(value)).lower()):
        return {"form": "dtype", "text": dtype_name(value)}
    return {"form": "object", "text": type(value).__name__}


def export_draws(values: list[Any], backend: Backend) -> dict[str, Any]:
    """The first draw, with all the draws stacked beside it if their shapes allow."""
    draws = [export(value, backend) for value in values]
    first = draws[0]
    if all("data" in draw and draw["data"].shape == first["data"].shape for draw in draws):
        first["draws"] = np.stack([draw["data"] for draw in draws])
    return first


def _numeric(form: str, value: Any) -> dict[str, Any]:
    data = np.asarray(value)
    if data.dtype.kind not in "biufc":
        return {"form": "object", "text": f"{form} of {data.dtype}"}
    return {"form": form, "dtype": data.dtype.name, "data": data}
