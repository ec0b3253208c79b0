"""Values as source text."""

import math
from collections.abc import Collection
from typing import Any

import numpy as np

from opdiff.catalogue.registry import SYMBOLS
from opdiff.errors import CaseError
from opdiff.inputs import periods
from opdiff.inputs.dtypes import Data, is_inexact
from opdiff.inputs.values import Array, DType, Image, Spread, Symbol, Tensor
from opdiff.programs.dialects import Dialect


class Literals:
    """Writes a call's arguments, and collects the arrays and set-up lines that they need."""

    def __init__(self, dialect: Dialect, tensors_as_arrays: bool = False) -> None:
        self._dialect = dialect
        self._tensors_as_arrays = tensors_as_arrays
        self.arrays: dict[str, Data] = {}
        self.setup: list[str] = []
        self.variables: list[str] = []
        """One for each array: the variable `x` is built from the array `x_data`."""
        self.inexact: list[str] = []
        """The variables that could have a gradient."""
        self.on_host: Collection[str] = ()
        """The arguments whose tensor is moved to the CPU."""

    @property
    def framework(self) -> str:
        return self._dialect.name

    def write(self, name: str, value: Any) -> str:
        match value:
            case Tensor() | Array() | Image():
                self.arrays[f"{name}_data"] = value.data
                move = ".cpu()" * (isinstance(value, Tensor) and name in self.on_host)
                self.setup.append(f"{name} = {self._construct(f'{name}_data', value)}{move}")
                self.variables.append(name)
                if isinstance(value, Tensor) and is_inexact(value.dtype):
                    self.inexact.append(name)
                return name
            case DType():
                return self._dialect.dtype(value.name)
            case Symbol():
                return self._symbol(value.name)
            case Spread():
                return ", ".join(self._each(name, value.items))
            case list():
                return f"[{', '.join(self._each(name, value))}]"
            case tuple():
                return f"({', '.join(self._each(name, value))}{',' * (len(value) == 1)})"
            case dict():
                items = zip(value, self._each(name, value.values()), strict=True)
                return f"{{{', '.join(f'{key!r}: {text}' for key, text in items)}}}"
            case slice():
                return (
                    f"slice({', '.join(self._each(name, (value.start, value.stop, value.step)))})"
                )
            case float() if not math.isfinite(value):
                return f'float("{value}")'
            case None | bool() | int() | float() | complex() | str() | range():
                return repr(value)
        if value is ...:
            return "..."
        raise CaseError(f"{name}: cannot write a {type(value).__name__} as source text")

    def subscript(self, name: str, index: Any) -> str:
        """An index as it stands between square brackets."""
        if not isinstance(index, tuple):
            return self._subscript_part(name, index)
        parts = [self._subscript_part(f"{name}{at}", part) for at, part in enumerate(index)]
        return ", ".join(parts) + "," * (len(parts) == 1) or "()"

    def _subscript_part(self, name: str, part: Any) -> str:
        if not isinstance(part, slice):
            return self.write(name, part)
        bounds = [part.start, part.stop] + [part.step] * (part.step is not None)
        return ":".join("" if bound is None else self.write(name, bound) for bound in bounds)

    def _each(self, name: str, items: Any) -> list[str]:
        return [self.write(f"{name}{at}", item) for at, item in enumerate(items)]

    def _symbol(self, name: str) -> str:
        try:
            return SYMBOLS[name][self._dialect.name]
        except KeyError:
            raise CaseError(f"{name!r} has no spelling in {self._dialect.name}") from None

    def _construct(self, data: str, value: Tensor | Array | Image) -> str:
        if isinstance(value, Image):
            return f"Image.fromarray({data})"
        if isinstance(value, Array) and value.is_scalar:
            return f"{data}[()]"
        if isinstance(value, Array) or self._tensors_as_arrays:
            return f"{data}.copy()"
        dialect = self._dialect
        make = dialect.bfloat16_tensor if value.dtype == "bfloat16" else dialect.tensor
        if not value.transposed:
            return make.format(data)
        axes = ", ".join(map(str, reversed(range(value.ndim))))
        return dialect.permute.format(make.format(f"{data}.T.copy()"), axes)


def array_literal(data: Data) -> str:
    """Source text that rebuilds `data` bit for bit."""
    if data.size == 0:
        return f'np.zeros({data.shape}, dtype="{data.dtype.name}")'
    if (period := periods.shortest(data)).size < data.size:
        return f"np.resize({array_literal(period)}, {data.shape})"
    return f'np.array({_nested(data)}, dtype="{data.dtype.name}")'


def _nested(data: Any) -> str:
    if data.ndim:
        return f"[{', '.join(_nested(row) for row in data)}]"
    number = data[()]
    if np.iscomplexobj(number):
        return f"complex({_nested(number.real)}, {_nested(number.imag)})"
    return str(number).replace("nan", "np.nan").replace("inf", "np.inf")
