"""Operands of products: tensors whose axes are named by letters, as in einsum."""

from collections.abc import Mapping, Sequence
from typing import Any

from opdiff.declare import MILLION, Draw, Shape, Tensor, dtypes, edge, extra, fills, policy

NUMBERS = (*dtypes.REAL, *dtypes.COMPLEX)
INEXACT = (*dtypes.FLOATS, *dtypes.COMPLEX)

PRODUCT = policy.Policy(
    "sum of products",
    "Terms cancel, so an element has the rounding of the largest, whatever its own size.",
    shared_scale=True,
)

# No floats near overflow: whether a partial sum overflows depends on the order of the terms.
WITH_NAN = (*fills.FINITE, fills.NAN_FIRST, fills.NAN_INSIDE)
SUMMED = (*WITH_NAN, fills.INFINITY)
SECOND = (fills.DISTINCT, fills.ZEROS, fills.NAN_LAST)

# k is the axis that is summed over, m and n are rows and columns, b and c are batches.
_SIZES = {"b": 2, "c": 6, "m": 3, "k": 4, "n": 5, "x": 7, "0": 0, "1": 1}
_EXTENTS: dict[str, Any] = {
    "has axes of equal size": dict.fromkeys("bcmkn", 3),
    "has size 1 on every axis": dict.fromkeys("bcmkn", 1),
    "has an inner size of 1": {"k": 1},
    "has a long inner axis": {"k": 193},
    "has one row": {"m": 1},
    "has many rows": {"m": 33},
    "gives one column": {"n": 1},
    "has a batch of one": {"b": 1},
}
_EMPTY = {
    "has an empty inner axis": {"k": 0},
    "has no rows": {"m": 0},
    "has an empty batch": {"b": 0},
}


class Axes:
    """The sizes of the letters in `used`. `x` is a size that fits no other."""

    def __init__(
        self, draw: Draw, name: str, used: str, empty: bool = True, is_product: bool = False
    ) -> None:
        self._draw, self._name = draw, name
        menu: dict[str, Any] = {"has axes of unequal size": {}}
        menu |= {label: sizes for label, sizes in _EXTENTS.items() if sizes.keys() & set(used)}
        if is_product and "k" in used:
            menu["has an inner axis of a million"] = extra({"k": MILLION, "m": 1, "n": 2})
        if empty:
            menu |= {
                label: edge(sizes) for label, sizes in _EMPTY.items() if sizes.keys() & set(used)
            }
        self._usual = _SIZES | draw.pick(f"{name}.extent", menu, "shape")

    def __call__(self, letters: str) -> Shape:
        usual = [self._usual[letter] for letter in letters]
        return tuple(self._draw.size(f"{self._name}.size{n}", n) if n > 1 else n for n in usual)


def layout(draw: Draw, name: str, menu: str | Mapping[str, Any]) -> str:
    """The letters of a tensor's axes."""
    return menu if isinstance(menu, str) else str(draw.pick(f"{name}.shape", menu, "shape"))


def first(
    draw: Draw,
    name: str,
    shape: Shape,
    among: Sequence[str] = NUMBERS,
    values: Sequence[str] = SUMMED,
) -> Tensor:
    """The operand that takes every dtype and every kind of value."""
    dtype = draw.dtype(name, among)
    huge = (fills.HUGE,) if dtype in dtypes.INTEGERS else ()
    return draw.tensor(name, dtype=dtype, shape=shape, values=(*values, *huge))


def second(
    draw: Draw, name: str, dtype: str, shape: Shape, values: Sequence[str] = SECOND
) -> Tensor:
    return draw.tensor(name, dtype=dtype, shape=shape, values=values)
