"""Menus for the two operands of an elementwise operation. The cost grows with their product."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from opdiff.declare import SHAPES, Draw, Tensor, alone, dtypes, edge, fills

INF, NAN = float("inf"), float("nan")
INEXACT = (*dtypes.FLOATS, *dtypes.COMPLEX)
NOT_COMPLEX = (*dtypes.REAL, "bool")
INTEGRAL = (*dtypes.INTEGERS, "bool")

FEW_VALUES = (fills.DISTINCT, fills.ZEROS, fills.HALVES, fills.INFINITY, fills.NAN_INSIDE)
SOME_VALUES = (*FEW_VALUES, fills.NEAR_HUNDRED, fills.TINY, fills.HUGE)
TRAPS = ("is all -1", "is the lowest integer")
"""The two integer fills that together trap in a division."""
FEW_SHAPES = {
    label: SHAPES[label]
    for label in (
        "is 2-d",
        "is 1-d",
        "has a size-1 axis",
        "has a long axis",
        "is 0-d",
        "is empty on its first axis",
    )
}

Numbers = Mapping[str, Sequence[Any]]
"""Python numbers to try, by the name of their type."""

FEW_NUMBERS: Numbers = {"float": (1.7, -0.5, 0.0), "int": (3, -2, 0)}
NUMBERS: Numbers = {
    # 2**24 + 1 and 2**40 show a detour through float32 or int32.
    "float": (1.7, 2.0, -0.5, 0.0, 1e-8, edge(1e30), edge(-INF), edge(NAN)),
    "int": (3, 1, 0, -1, -2, 1000, edge(2**24 + 1), edge(2**40)),
    "bool": (True, False),
    "complex": (1.5 - 2j,),
}


def holds(dtype: str, option: Any) -> bool:
    """torch wraps an int that an integer dtype cannot hold, or raises: it promises neither."""
    value = getattr(option, "value", option)
    if dtype not in dtypes.INTEGERS or not isinstance(value, int):
        return True
    return bool(np.iinfo(dtype).min <= value <= np.iinfo(dtype).max)


def number_kind(draw: Draw, name: str, kinds: Collection[str], tensors: bool = True) -> str:
    """The name of a Python type, or "" for a tensor."""
    menu = {"is a tensor": ""} if tensors else {}
    menu |= {f"is a Python {kind}": kind for kind in kinds}
    return str(draw.pick(name, menu)) if kinds else ""


def number(draw: Draw, name: str, options: Sequence[Any], dtype: str) -> Any:
    """A Python number that meets a tensor of this dtype."""
    return draw.pick(f"{name}.value", [n for n in options if holds(dtype, n)], "data")


def partner_dtype(draw: Draw, name: str, first: Tensor, among: Sequence[str]) -> str:
    mixed = {f"is {dtype}": dtype for dtype in among if dtype != first.dtype}
    if not mixed:
        return first.dtype
    return str(draw.pick(f"{name}.dtype", {"has the same dtype": first.dtype, **mixed}, "dtype"))


@dataclass(frozen=True)
class Operands:
    """The defaults are lean enough for a rarely used operation."""

    dtypes: Sequence[str] = NOT_COMPLEX
    shapes: Mapping[str, Any] = field(default_factory=lambda: FEW_SHAPES)
    values: Collection[str] | None = SOME_VALUES
    partners: Sequence[str] = ("float32", "float64", "int64")
    """The second operand's dtypes, besides that of the first."""
    other_values: Collection[str] | None = FEW_VALUES
    other_span: tuple[float, float] | None = None
    numbers: Numbers = field(default_factory=dict)
    ties: bool = False
    """Whether the operands may be equal at every other position."""

    def first(self, draw: Draw, name: str = "input") -> Tensor:
        return draw.tensor(name, dtype=self.dtypes, shape=self.shapes, values=self.values)

    def second(self, draw: Draw, first: Tensor, name: str = "other") -> Any:
        """A Python number, or a tensor that broadcasts with `first`."""
        if kind := number_kind(draw, name, self.numbers):
            return number(draw, name, self.numbers[kind], first.dtype)
        return draw.tensor(
            name,
            dtype=partner_dtype(draw, name, first, self.partners),
            shape=draw.broadcast(name, first.shape),
            values=self.other_values,
            span=self.other_span,
        )

    def both(self, draw: Draw, name: str = "other", left: Numbers | None = None) -> tuple[Any, Any]:
        """`left` has the Python numbers that may stand in for the first tensor."""
        if left and (kind := number_kind(draw, "input", left)):
            other = draw.tensor(
                name,
                dtype=self.partners,
                shape=(3, 4),
                values=self.other_values,
                span=self.other_span,
            )
            return number(draw, "input", left[kind], other.dtype), other
        x = self.first(draw)
        tying = {"is drawn apart": False, "equals input at every other position": alone(True)}
        if self.ties and draw.pick(f"{name}.ties", tying, "data"):
            apart = draw.plain(name, x.dtype, x.shape).data
            is_tied = np.arange(x.data.size).reshape(x.shape) % 2 == 0
            return x, Tensor(np.where(is_tied, x.data, apart), x.dtype)
        return x, self.second(draw, x, name)


LEAN = Operands()
RICH = Operands(
    dtypes=dtypes.ALL,
    shapes=SHAPES,
    values=None,
    partners=("float32", "float64", "float16", "int64", "int32", "bool"),
    other_values=SOME_VALUES,
    numbers=NUMBERS,
)
