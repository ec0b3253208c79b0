"""The values that a call's arguments take, free of any framework."""

import enum
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from msgspec import Struct

from opdiff.inputs.dtypes import Data


class Omit(enum.Enum):
    OMIT = enum.auto()


OMIT = Omit.OMIT
"""Leaves an argument out, which is how differing defaults are found."""


@dataclass(frozen=True, eq=False)
class Tensor:
    data: Data
    dtype: str
    transposed: bool = False
    """Same values, but stored with the axes reversed, so not contiguous."""

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.data.shape)

    @property
    def ndim(self) -> int:
        return self.data.ndim


@dataclass(frozen=True, eq=False)
class Array:
    """A numpy array, passed as it is."""

    data: Data
    is_scalar: bool = False
    """A numpy scalar, from 0-d data."""


@dataclass(frozen=True, eq=False)
class Image:
    """A PIL image, from uint8 data of shape (H, W) or (H, W, C)."""

    data: Data


@dataclass(frozen=True)
class DType:
    name: str


@dataclass(frozen=True)
class Symbol:
    """A constant that each framework spells its own way, such as an interpolation mode."""

    name: str


@dataclass(frozen=True)
class Spread:
    """Several positional arguments in the place of one: `zeros(2, 3)`."""

    items: tuple[Any, ...]


class Use(enum.Enum):
    """How a layer is used. A value completes "the layer ..."."""

    TRAINING = "is in training mode"
    EVAL = "is in eval mode"
    AS_BUILT = "is left in its initial mode"
    REPEATED = "is called three times in training mode"
    TRAINED = "is trained and then evaluated"


WEIGHTS = "the weights"
"""A layer's own, as if they were one argument."""


class Manner(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """How a call is written and differentiated, where that is not as its case says."""

    by_position: tuple[str, ...] = ()
    """Optional parameters. One that the call leaves out is given torch's default."""
    by_keyword: tuple[str, ...] = ()
    """Under torch's own names."""
    has_out: bool = False
    writes: Literal["", "to a view", "to the result"] = ""
    """In place, and then the value that counts is that of the tensor underneath."""
    twice: bool = False
    """It is differentiated to the second order."""
    only: str = ""
    """The one argument that needs a gradient."""

    @property
    def is_of_gradients(self) -> bool:
        return self.twice or bool(self.only)


USUAL = Manner()


class Call:
    """The arguments of one call, by torch's parameter names."""

    def __init__(self, /, **arguments: Any) -> None:
        self.arguments = {name: value for name, value in arguments.items() if value is not OMIT}
        self.overwritten: str | None = None
        self.use: Use | None = None
        self.manner = USUAL
        self.policy_name = ""
        self.state: Mapping[str, Data] = {}
        """A traced layer's own weights, in the place of generated ones."""
        self.state_dtype: DType | None = None

    def judged_by(self, policy: Any) -> "Call":
        """One of the common policies, for this call in place of the case's."""
        self.policy_name = policy.name
        return self

    def then_overwrite(self, name: str | None) -> "Call":
        """Zero this argument after the call, to see whether the result shares its memory."""
        self.overwritten = name
        return self

    @property
    def probes_for_view(self) -> bool:
        return bool(self.overwritten) or self.manner.writes == "to the result"

    def map(self, change: Callable[[Any], Any]) -> "Call":
        call = Call(**_map_leaves(self.arguments, change)).then_overwrite(self.overwritten)
        call.use, call.policy_name, call.state = self.use, self.policy_name, self.state
        call.manner, call.state_dtype = self.manner, self.state_dtype and change(self.state_dtype)
        return call

    def leaves(self) -> Iterator[Any]:
        found: list[Any] = []
        _map_leaves(self.arguments, found.append)
        return iter(found)

    def arrays(self) -> list[Data]:
        return [leaf.data for leaf in self.leaves() if isinstance(leaf, Tensor | Array | Image)]


def _map_leaves(value: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(value, dict):
        return {key: _map_leaves(item, change) for key, item in value.items()}
    if isinstance(value, Spread):
        return Spread(_map_leaves(value.items, change))
    if isinstance(value, list | tuple):
        return type(value)(_map_leaves(item, change) for item in value)
    return change(value)
