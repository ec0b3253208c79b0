"""Messages between the supervisor and a worker: JSON, then the bytes of its arrays.

Pickle would run foreign code, and numpy 2's pickles do not load under numpy 1.
"""

from __future__ import annotations

import json
import struct
from collections.abc import Callable
from typing import Any

import numpy as np

_LENGTHS = struct.Struct("<QQ")
_ARRAY = "__array__"


def pack(message: Any) -> bytes:
    blobs: list[bytes] = []
    end = 0

    def store(array: Any) -> Any:
        nonlocal end
        if not isinstance(array, np.ndarray) or array.dtype.kind not in "biufc":
            raise TypeError(f"cannot send {array!r}")
        blobs.append(array.tobytes())
        end += array.nbytes
        return {_ARRAY: [array.dtype.str, array.shape, end - array.nbytes, end]}

    text = json.dumps(message, default=store, check_circular=False, separators=(",", ":")).encode()
    return b"".join([_LENGTHS.pack(len(text), end), text, *blobs])


def unpack(receive: Callable[[int], bytes]) -> Any:
    """Read one message. `receive` acts like `socket.recv`; EOFError if the peer has gone."""
    text_length, blob_length = _LENGTHS.unpack(_exactly(receive, _LENGTHS.size))
    content = _exactly(receive, text_length + blob_length)
    blob = memoryview(content)[text_length:]

    def restore(item: dict[str, Any]) -> Any:
        if _ARRAY not in item:
            return item
        dtype, shape, start, end = item[_ARRAY]
        return np.frombuffer(blob[start:end], dtype=dtype).reshape(shape).copy()

    return json.loads(content[:text_length], object_hook=restore)


def _exactly(receive: Callable[[int], bytes], count: int) -> bytearray:
    content = bytearray()
    while len(content) < count:
        chunk = receive(min(count - len(content), 1 << 20))
        if not chunk:
            raise EOFError
        content += chunk
    return content
