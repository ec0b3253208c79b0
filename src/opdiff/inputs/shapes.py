"""Menus of shapes, and what every menu gains so that no case has a blind spot there."""

from collections.abc import Mapping
from typing import Any

from opdiff.inputs.choices import alone, edge, extra, unmarked

Shape = tuple[int, ...]

SHAPES: dict[str, Any] = {
    "is 2-d": (3, 4),
    "is 1-d": (5,),
    "is 3-d": (2, 3, 4),
    "is 4-d": (2, 3, 2, 5),
    "is square": (3, 3),
    "has a size-1 axis": (3, 1, 4),
    "has one element": (1, 1),
    "has a long axis": (2, 131),
    "has a long first axis": (101, 2),
    "is 0-d": edge(()),
    "is empty on its first axis": edge((0, 3)),
    "is empty on its last axis": edge((3, 0)),
}
MILLION = 1 << 20
REAL_SIZES: dict[str, Any] = {
    "is a million long on its first axis": extra((MILLION, 2)),
    "is a million long on its last axis": extra((2, MILLION)),
}
"""For what accumulates along an axis: float32 loses digits over so many terms."""
LONG = 100
_LENGTHENED = 120
"""It has many divisors, for the operations that need one."""


def shapes(*ranks: int) -> dict[str, Any]:
    """The usual shapes that have one of these ranks."""
    return {label: shape for label, shape in SHAPES.items() if len(unmarked(shape)) in ranks}


def _with_long_axes(menu: Mapping[str, Any]) -> Mapping[str, Any]:
    """Kernels change path on a long axis, so a menu without one gains two."""
    listed = [unmarked(shape) for shape in menu.values() if not getattr(shape, "extra", False)]
    if not listed[0] or any(n >= LONG for shape in listed for n in shape):
        return menu
    first = listed[0]
    longer = {"first": (_LENGTHENED, *first[1:]), "last": (*first[:-1], _LENGTHENED)}
    ends = ("first", "last") if len(first) > 1 else ("last",)
    return {**menu, **{f"is long on its {end} axis": alone(longer[end]) for end in ends}}


def _with_all_ranks(menu: Mapping[str, Any]) -> Mapping[str, Any]:
    """A case that takes a 0-d tensor takes any rank, however short its menu is."""
    listed = [unmarked(shape) for shape in menu.values()]
    if not any(unmarked(s) == () and not getattr(s, "invalid", False) for s in menu.values()):
        return menu
    ranks = {len(shape) for shape in listed}
    lacking = [f"is {rank}-d" for rank in (1, 3, 4) if rank not in ranks]
    lacking += ["has a size-1 axis"] * all(1 not in shape for shape in listed)
    return {**menu, **{label: alone(SHAPES[label]) for label in lacking if label not in menu}}


def completed(menu: Mapping[str, Any]) -> Mapping[str, Any]:
    return menu if menu is SHAPES else _with_all_ranks(_with_long_axes(menu))
