"""Torch's rules for the dtype of a result, on the names of dtypes."""

from __future__ import annotations

from collections.abc import Sequence

BOOL, INTEGER, FLOAT, COMPLEX = range(4)
KINDS = {
    "bool": BOOL,
    "uint8": INTEGER,
    "int8": INTEGER,
    "int16": INTEGER,
    "int32": INTEGER,
    "int64": INTEGER,
    "float16": FLOAT,
    "bfloat16": FLOAT,
    "float32": FLOAT,
    "float64": FLOAT,
    "complex64": COMPLEX,
    "complex128": COMPLEX,
}
"""From narrow to wide."""
NUMBER, ZERO_D, DIMENSIONED = range(3)
"""What an operand is. One of a lower standing counts only if it is of a higher kind."""

_ORDER = tuple(KINDS)
_NEITHER_HOLDS_THE_OTHER = {
    ("uint8", "int8"): "int16",
    ("float16", "bfloat16"): "float32",
    ("float64", "complex64"): "complex128",
}


def promoted(first: str, second: str) -> str:
    narrow, wide = sorted((first, second), key=_ORDER.index)
    return _NEITHER_HOLDS_THE_OTHER.get((narrow, wide), wide)


def number_name(number: object, default_float: str) -> str:
    if isinstance(number, bool):
        return "bool"
    if isinstance(number, int):
        return "int64"
    return _complex_of(default_float) if isinstance(number, complex) else default_float


def result_name(operands: Sequence[tuple[int, str]]) -> str:
    """Each operand is given as its standing and its dtype."""
    result = ""
    for standing in (NUMBER, ZERO_D, DIMENSIONED):
        own = ""
        for rank, name in operands:
            if rank == standing:
                own = promoted(own, name) if own else name
        result = _outranking(own, result) if own and result else own or result
    return result


def _outranking(higher: str, lower: str) -> str:
    if KINDS[higher] >= KINDS[lower]:
        return higher
    return _complex_of(higher) if KINDS[higher] == FLOAT else lower


def _complex_of(name: str) -> str:
    return "complex128" if name == "float64" else "complex64"
