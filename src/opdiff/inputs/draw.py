"""What a case's generator draws from: tensors, operands, axes and images."""

import math
from collections.abc import Collection, Mapping, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from opdiff.inputs import dtypes, fills, periods, stream
from opdiff.inputs.choices import Chooser, alone, edge, invalid, label_of
from opdiff.inputs.dtypes import Data
from opdiff.inputs.shapes import SHAPES, Shape, completed
from opdiff.inputs.values import OMIT, Call, DType, Image, Tensor

_FREE_SPAN = (1e-3, 1e3)
_MIXED_DTYPES = ("float32", "float64", "float16", "int64", "int32", "bool")


@cache
def _dtype_menu(among: tuple[str, ...]) -> Mapping[str, str]:
    return {f"is {dtype}": dtype for dtype in among}


class Draw(Chooser):
    @cached_property
    def broadcasting(self) -> list[str]:
        """The operands that meet another element by element."""
        return []

    def dtype(self, name: str, among: Sequence[str] = dtypes.ALL) -> str:
        """The dtype of the tensor `name`."""
        return str(self.pick(f"{name}.dtype", _dtype_menu(tuple(among)), "dtype"))

    def dtype_argument(self, among: Sequence[str] = dtypes.ALL) -> Any:
        """An optional `dtype=` argument."""
        return self.pick("dtype", [OMIT, *map(DType, among)], "dtype")

    def shape(self, name: str, among: Mapping[str, Any] = SHAPES, least: int = 1) -> Shape:
        """Axes that are equal in the menu stay equal, and sizes 0 and 1 stay as they are.

        An axis longer than `least` is not shrunk below that.
        """
        usual = self.pick(f"{name}.shape", completed(among), "shape")
        sizes = {
            n: self.size(f"{name}.size{n}", n, least if n > least else 1)
            for n in dict.fromkeys(usual)
            if n > 1
        }
        return tuple(sizes.get(n, n) for n in usual)

    def tensor(
        self,
        name: str,
        *,
        dtype: str | Sequence[str] = dtypes.ALL,
        shape: Shape | Mapping[str, Any] = SHAPES,
        values: Collection[str] | None = None,
        span: tuple[float, float] | None = None,
        signed: bool = True,
    ) -> Tensor:
        """A tensor whose dtype, shape, values, signs and layout are choices.

        `dtype` and `shape` are each one value or a menu. `values` limits the fills, and `span`
        bounds the plain magnitudes, for an operation with a narrow domain.
        """
        if not isinstance(dtype, str):
            dtype = self.dtype(name, dtype)
        if isinstance(shape, Mapping):
            shape = self.shape(name, shape)
        data = self.array(name, dtype, shape, values, span, signed)
        transposed = (
            len(shape) > 1
            and data.size > 0
            and self.pick(
                f"{name}.layout", {"is contiguous": False, "is not contiguous": True}, "data"
            )
        )
        return Tensor(data, dtype, transposed)

    def moved(self, name: str, **options: Any) -> Tensor:
        """A tensor whose elements the operation only moves, so that few fills are needed."""
        return self.tensor(name, values=fills.MOVED, **options)

    def plain(
        self, name: str, dtype: str, shape: Shape, span: tuple[float, float] | None = None
    ) -> Tensor:
        """A tensor of distinct positive values that adds no choice, such as a weight."""
        flat = fills.distinct(self.key(name), periods.to_draw(shape), dtype, span)
        flat = flat % 2 if dtype == "bool" else flat
        return Tensor(periods.filling(dtypes.rounded(flat, dtype), shape), dtype)

    def operand(self, name: str, first: Tensor, scalars: bool = True, **options: Any) -> Any:
        """A second operand: a tensor that broadcasts with `first`, or a Python number."""
        forms = {"is a tensor": None, "is a Python float": "float32", "is a Python int": "int32"}
        scalar_dtype = self.pick(name, forms) if scalars else None
        if scalar_dtype:
            number = self.tensor(name, dtype=scalar_dtype, shape=(), **options).data[()]
            return float(str(number)) if scalar_dtype == "float32" else int(number)
        dtype = self.partner_dtype(name, first)
        return self.tensor(name, dtype=dtype, shape=self.broadcast(name, first.shape), **options)

    def partner_dtype(self, name: str, first: Tensor) -> str:
        mixed = {f"is {dtype}": dtype for dtype in _MIXED_DTYPES if dtype != first.dtype}
        menu = {"has the same dtype": first.dtype, **mixed}
        return str(self.pick(f"{name}.dtype", menu, "dtype"))

    def broadcast(self, name: str, shape: Shape) -> Shape:
        """A shape that broadcasts with `shape`, in either direction."""
        self.broadcasting.append(name)
        menu: dict[str, Any] = {"has the same shape": shape, "has more axes": (2, *shape)}
        if len(shape) > 1:
            menu["has fewer axes"] = shape[1:]
        if shape:
            menu["has size 1 on the last axis"] = (*shape[:-1], 1)
            menu["is 0-d"] = ()
            if shape[-1] > 1:
                menu["does not broadcast"] = invalid((*shape[:-1], shape[-1] + 1))
        return tuple(self.pick(f"{name}.shape", menu, "shape"))

    def axis(
        self, name: str, rank: int, optional: bool = False, tuples: bool = False, first: int = 0
    ) -> Any:
        """An axis of a tensor of this rank. torch takes 0 and -1 for a 0-d tensor."""
        rank = max(rank, 1)
        options: list[Any] = [OMIT] * optional
        options += [
            axis for axis in dict.fromkeys((first, 0, 1, 2, -1, -2)) if -rank <= axis < rank
        ]
        options += [(0, -1)] * (tuples and rank > 1)
        menu = {label_of(option): option for option in options}
        return self.pick(name, {**menu, "is out of range": invalid(rank + 1)})

    def integers(self, name: str, shape: Shape, below: int) -> Data:
        """Numbers in [0, below), each as often as the others, in shuffled order."""
        order = stream.permutation(self.key(name), math.prod(shape))
        return np.asarray((below - 1 - order) % max(below, 1), dtype="int64").reshape(shape)

    def index(self, name: str, shape: Shape, below: int) -> Tensor:
        """Positions along an axis of length `below`."""
        dtype = self.dtype(name, ("int64", "int32"))
        shifts = {
            "is in range": 0,
            "has negative entries": edge(-below),
            "is out of range": invalid(below + 1),
        }
        data = self.integers(name, shape, below)
        if data.size:
            data = data + self.pick(f"{name}.values", shifts, "data")
        return Tensor(dtypes.rounded(data, dtype), dtype)

    def probe_for_view(self, call: Call) -> None:
        """Offer to overwrite the first argument after the call: a view then changes too."""
        name, first = next(iter(call.arguments.items()), ("", None))
        # On a plain tensor only. Elsewhere the overwriting may fail, or torch promises no view.
        plain = isinstance(first, Tensor) and first.dtype == "float32" and not first.transposed
        if plain and isinstance(first, Tensor) and first.ndim and first.data.size:
            menu = {"is left alone": None, "is overwritten after the call": alone(name)}
            call.then_overwrite(self.pick(f"{name}.afterwards", menu, "data"))

    def image(self, name: str) -> Image:
        """A PIL image of noise over a gradient: neighbours differ and no flip looks the same."""
        sizes = {"is wider than high": (9, 14), "is higher than wide": (13, 8), "is square": (8, 8)}
        height, width = self.shape(name, sizes, least=6)
        channels = self.pick(f"{name}.mode", {"is RGB": (3,), "is greyscale": ()})
        shape = (height, width, *channels)
        noise = stream.uniform(self.key(name), math.prod(shape)).reshape(shape)
        ramp = np.add.outer(np.arange(height) / height, 2 * np.arange(width) / width) / 3
        ramp = ramp[..., None] if channels else ramp
        return Image((155 * noise + 100 * ramp).astype("uint8"))

    def array(
        self,
        name: str,
        dtype: str,
        shape: Shape,
        values: Collection[str] | None = None,
        span: tuple[float, float] | None = None,
        signed: bool = True,
    ) -> Data:
        """The elements of `tensor`, for a case that shapes them further."""
        count = periods.to_draw(shape)
        if count == 0:
            # No choices here: NaN "in" an empty tensor would count as covered and test nothing.
            return np.zeros(shape, dtypes.storage(dtype))
        key = self.key(name)
        menu = fills.menu(dtype, signed)
        if values is not None and dtype != "bool":
            menu = {label: fill for label, fill in menu.items() if label in values}
        if not signed and dtype in dtypes.FLOATS:
            menu = {**menu, "is negative": alone(lambda values, dtype: -values)}
        fill = self.pick(f"{name}.values", menu, "data")
        flat = fills.distinct(key, count, dtype, span).copy()
        if fill is menu[fills.DISTINCT] and dtypes.is_inexact(dtype):
            free = self.free_elements(name, *(span or _FREE_SPAN))[:count]
            flat[: len(free)] = free
        flat = fill(flat, dtype)
        if signed and dtype not in ("bool", "uint8") and not (flat < 0).any():
            signs = {"is positive": 0, "has mixed signs": 2, "is negative": 1}
            if step := self.pick(f"{name}.sign", signs, "data"):
                negative = stream.permutation(f"{key}/sign", count) % step == 0
                flat = fills.negated(flat, negative)
        if dtype in dtypes.COMPLEX:
            flat = flat + 1j * (0.75 * flat[::-1] * (flat != 0))
        return periods.filling(dtypes.rounded(flat, dtype), shape)
