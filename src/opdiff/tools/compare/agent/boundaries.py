"""The tensors that enter and leave a module, and the gradients that pass there."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from .frameworks import Framework
from .link import SAME
from .model import Tools
from .trees import tensors_in


def paired(framework: Framework, value: Any, records: list[Any]) -> list[tuple[Any, Any]]:
    """The port's tensors with torch's: by keyword, or else in order among those of one shape.

    The first ones are a pair whatever their shapes. Another may follow the port's own convention.
    """
    tensors = {id(x): (key, x) for key, x in tensors_in(value, framework.is_tensor)}.values()
    left, pairs = [record for record in records if record["value"]], []
    for at, (key, tensor) in enumerate(tensors):
        is_float = "float" in framework.dtype_of(tensor)
        alike = [r for r in left if ("float" in r["value"]["dtype"]) == is_float]
        fitting = [r for r in alike if _sides(r["value"]["shape"]) == _sides(tensor.shape)]
        fitting.sort(key=lambda record: not key or record["key"] != key)
        if found := fitting or [r for r in alike if at == 0 and r is records[0]]:
            left = [record for record in left if record is not found[0]]
            pairs.append((tensor, found[0]))
    return pairs


def _sides(shape: Any) -> list[int]:
    return [side for side in shape if side != 1]


class Boundary:
    """It keeps how the gradient that arrives differs from torch's, and hands on torch's."""

    def __init__(
        self, tools: Tools, tensor: Any, given: Any, call: Any, parent: Any, side: str
    ) -> None:
        self._tools, self._given = tools, given
        self.order: int = given["fired"]
        self.computed_by, self.feeds = (call, parent) if side == "input" else (parent, call)
        """The calls whose own backward code gives this gradient, and takes it."""
        self.is_tracked = tools.framework.is_tracked(tensor)
        self.has_fired = False
        self.error = SAME
        self.scale = 0.0
        self.sources: list[Boundary] = []
        if self.is_tracked:
            tensor.register_hook(self._passing)

    @property
    def is_zero(self) -> bool:
        return not self._tools.read(self._given["gradient"]).any()

    def _passing(self, gradient: Any) -> Any:
        if self.has_fired or gradient is None:
            return gradient
        self.has_fired = True
        tools, ref = self._tools, self._given["gradient"]
        expected, actual = tools.read(ref), tools.framework.array(gradient)
        if math.prod(ref["shape"]) != actual.size:
            return gradient
        expected = expected.reshape(actual.shape)
        # Zeros tie, as after a ReLU, and either of them may get the gradient.
        is_free = tools.read(self._given["value"]).reshape(actual.shape) == 0
        self.scale = float(abs(expected[np.isfinite(expected)]).max(initial=0))
        # What cancels to nothing has the rounding of the gradients that it was made from.
        floor = 1e-2 * max((source.scale for source in self.sources), default=0.0)
        actual = np.where(is_free, expected, actual)
        self.error = tools.link.error(expected, actual, ref["dtype"], "backward", floor)
        return tools.framework.tensor(expected, gradient.dtype)
