"""The dtype of a result."""

from __future__ import annotations

from typing import Any

from .._shared.promotion import promoted
from ._support.promotion import DTYPES, NAMES


def promote_types(type1: Any, type2: Any) -> Any:
    return DTYPES[promoted(NAMES[type1], NAMES[type2])]
