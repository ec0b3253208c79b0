"""A recording's arrays, one after another in one file."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any, Optional

import numpy as np

ARRAYS_FILE, INDEX_FILE = "arrays.bin", "recording.json"
FORMAT = 1
Ref = Optional[dict[str, Any]]
"""Offset, stored dtype, the tensor's dtype and shape. None for what the limit left out."""


class Writer:
    def __init__(self, folder: Path, most_bytes: int) -> None:
        self._file = (folder / ARRAYS_FILE).open("wb")
        self.room = most_bytes

    def add(self, values: Any, dtype: str) -> Ref:
        if values.nbytes > self.room:
            return None
        self.room -= values.nbytes
        place = {"at": self._file.tell(), "as": values.dtype.str}
        self._file.write(np.ascontiguousarray(values).reshape(-1).view("u1").data)
        return {**place, "dtype": dtype, "shape": list(values.shape)}

    def close(self) -> None:
        self._file.close()


class Reader:
    def __init__(self, folder: Path) -> None:
        self._path = folder / ARRAYS_FILE

    def __call__(self, ref: Any) -> Any:
        values = np.fromfile(self._path, ref["as"], math.prod(ref["shape"]), offset=ref["at"])
        return values.reshape(ref["shape"])
