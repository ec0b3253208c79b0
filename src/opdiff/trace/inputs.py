"""Keeps the arrays that are too large to print in a reproducer."""

import hashlib
import io
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from opdiff.files import write_atomically
from opdiff.programs.program import Program

_MOST_PRINTED = 2000
_FOLDER = "inputs"


def store_inputs(out: Path, *programs: Program) -> str:
    """The file's path from `out`, or "" for a few elements."""
    arrays: dict[str, Any] = {name: data for p in programs for name, data in p.arrays.items()}
    if sum(data.size for data in arrays.values()) <= _MOST_PRINTED:
        return ""
    digest = hashlib.sha256()
    for name, data in arrays.items():
        digest.update(f"{name}{data.dtype}{data.shape}".encode() + data.tobytes())
    file = f"{_FOLDER}/{digest.hexdigest()[:16]}.npz"
    if not (out / file).exists():
        content = io.BytesIO()
        np.savez(content, **arrays)
        write_atomically(out / file, content.getvalue())
    return file


def remove_unused(out: Path, reproducers: Iterable[str]) -> None:
    """Those of an earlier trace hold the user's data too."""
    used = {name for text in reproducers for name in re.findall(r"\w{16}\.npz", text)}
    for path in (out / _FOLDER).glob("*.npz"):
        if re.fullmatch(r"[0-9a-f]{16}", path.stem) and path.name not in used:
            path.unlink()
