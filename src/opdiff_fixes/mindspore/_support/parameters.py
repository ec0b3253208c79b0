"""New parameters, initialised by MindSpore's initializers so that `set_seed` governs them.

They have no name, so the cell that takes one names it after its attribute.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import mindspore
from mindspore import Parameter
from mindspore.common import initializer


def uniform(shape: Sequence[int], bound: float, dtype: Any = None) -> Parameter:
    return _created(shape, initializer.Uniform(bound), dtype)


def normal(shape: Sequence[int], dtype: Any = None) -> Parameter:
    return _created(shape, initializer.Normal(sigma=1.0), dtype)


def filled(shape: Sequence[int], value: float, dtype: Any = None) -> Parameter:
    return _created(shape, initializer.Constant(value), dtype)


def _created(shape: Sequence[int], values: Any, dtype: Any) -> Parameter:
    return Parameter(initializer.initializer(values, tuple(shape), dtype or mindspore.float32))
