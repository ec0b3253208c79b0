"""Reads the arrays of a safetensors or npz file, and runs no code from it."""

from __future__ import annotations

import json
import os
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

# The safetensors package cannot give bfloat16 to numpy, and most published weights have it.
_DTYPES = {
    "BOOL": "?",
    "BF16": "<u2",
    **{f"{kind}{8 * size}": f"<{kind.lower()}{size}" for kind in "UI" for size in (1, 2, 4, 8)},
    **{f"F{8 * size}": f"<f{size}" for size in (2, 4, 8)},
}
_LONGEST_HEADER = 100_000_000
"""Bytes, as the format has it."""


class Stored(NamedTuple):
    shape: tuple[int, ...]
    read: Callable[[], Any]


def read_checkpoint(path: str | os.PathLike[str]) -> dict[str, Stored]:
    """Of safetensors, an array is read only when it is asked for."""
    path = Path(path)
    readers = {".npz": _npz, ".safetensors": _safetensors, ".json": _shards}
    if path.suffix.lower() not in readers:
        raise ValueError(
            f"{path} is not .safetensors, .npz or a .json index of shards. "
            "In torch, save it with safetensors.torch.save_model(model, path)"
        )
    try:
        return readers[path.suffix.lower()](path)
    except (ValueError, KeyError, TypeError, AttributeError, EOFError, zipfile.BadZipFile) as error:
        raise ValueError(f"{path} cannot be read as weights: {error!r}") from error


def _npz(path: Path) -> dict[str, Stored]:
    with np.load(path, allow_pickle=False) as arrays:
        return {name: Stored(x.shape, x.view) for name, x in arrays.items()}


def _shards(path: Path) -> dict[str, Stored]:
    shards = dict.fromkeys(json.loads(path.read_bytes())["weight_map"].values())
    return {name: x for shard in shards for name, x in _safetensors(path.with_name(shard)).items()}


def _safetensors(path: Path) -> dict[str, Stored]:
    with path.open("rb") as file:
        length = int.from_bytes(file.read(8), "little")
        if length > _LONGEST_HEADER:
            raise ValueError("it has no safetensors header")
        header = json.loads(file.read(length))
    header.pop("__metadata__", None)
    found, size = {}, path.stat().st_size
    for name, entry in header.items():
        if entry["dtype"] not in _DTYPES:
            raise ValueError(f"{name} has the dtype {entry['dtype']}, which is not supported")
        shape, (start, end) = tuple(entry["shape"]), (8 + length + n for n in entry["data_offsets"])
        if end > size or end - start != np.prod(shape) * np.dtype(_DTYPES[entry["dtype"]]).itemsize:
            raise ValueError(f"{name} is cut short")
        found[name] = Stored(shape, partial(_array, path, start, entry["dtype"], shape))
    return found


def _array(path: Path, start: int, dtype: str, shape: tuple[int, ...]) -> Any:
    values = np.fromfile(path, _DTYPES[dtype], int(np.prod(shape)), offset=start)
    if dtype == "BF16":
        values = (values.astype("<u4") << 16).view("<f4")
    return values.reshape(shape)
