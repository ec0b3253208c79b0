"""Which line of the user's code a call comes from."""

from __future__ import annotations

import dis
import linecache
import sys
from functools import cache
from pathlib import Path
from types import FrameType
from typing import NamedTuple

import torch

RECORDERS = [str(Path(__file__).parent)]
"""Their frames are never the caller."""
_TORCH = str(Path(torch.__file__).parent / "_")[:-1]
_ON_THE_WAY = ("overrides.py", "_tensor.py", "functional.py", "_jit_internal.py", "_device.py")
"""The files through which a call of the user's reaches a kernel."""
_OPERATORS = ("BINARY_", "INPLACE_", "UNARY_", "COMPARE_OP")
_SHUFFLES = ("CACHE", "SWAP", "ROT_")
_ITEM_STORES = ("STORE_SUBSCR", "STORE_SLICE")
_LONGEST_CALL = 12


class Site(NamedTuple):
    file: str
    line: int

    @property
    def source(self) -> str:
        return linecache.getline(self.file, self.line).strip()[:200]

    def statement(self) -> str:
        """Up to the line that closes its brackets."""
        text = ""
        for number in range(self.line, self.line + _LONGEST_CALL):
            text += linecache.getline(self.file, number)
            if text.count("(") <= text.count(")"):
                break
        return text


class Caller(NamedTuple):
    site: Site
    is_internal: bool
    """torch made the call for its own ends, as a DataLoader stacks its items."""
    is_operator: bool
    stores_item: bool
    """The result goes straight into a subscript, as that of `x[i] += y` does."""


def caller() -> Caller:
    frame: FrameType = sys._getframe(1)
    is_internal = in_layer = False
    while frame.f_back and _is_library(frame.f_code.co_filename):
        name = frame.f_code.co_filename
        if name.startswith(_TORCH) and not name.endswith(_ON_THE_WAY):
            is_internal = True
            in_layer |= frame.f_code.co_name == "forward"
        frame = frame.f_back
    code, at = frame.f_code.co_code, frame.f_lasti
    operations = (dis.opname[code[later]] for later in range(at, len(code), 2))
    is_operator = next(operations).startswith(_OPERATORS)
    following = next((name for name in operations if not name.startswith(_SHUFFLES)), "")
    site = Site(frame.f_code.co_filename, frame.f_lineno)
    return Caller(site, is_internal and not in_layer, is_operator, following in _ITEM_STORES)


@cache
def _is_library(file: str) -> bool:
    return file.startswith((*RECORDERS, _TORCH, "<frozen ")) or file.endswith("contextlib.py")
