"""A large tensor repeats a few elements, so that a witness and a reproducer stay short."""

import math

import numpy as np

from opdiff.inputs.dtypes import Data

PERIOD = 257
"""A prime, so that no axis of a usual length falls in step with it."""
_WRITTEN_OUT = 4 * PERIOD
_DRAWN_WHOLE = 40_000


def to_draw(shape: tuple[int, ...], most: int = _DRAWN_WHOLE) -> int:
    count = math.prod(shape)
    return PERIOD if count > max(most, _WRITTEN_OUT) else count


def filling(flat: Data, shape: tuple[int, ...]) -> Data:
    """An array of that shape, from as many elements as `to_draw` gave."""
    count = math.prod(shape)
    return (flat if flat.size == count else np.tile(flat, count // PERIOD + 1)[:count]).reshape(
        shape
    )


def shortest(data: Data) -> Data:
    """Its elements, or their first period."""
    flat = data.reshape(-1)
    repeats = flat.size > _WRITTEN_OUT and flat[PERIOD:].tobytes() == flat[:-PERIOD].tobytes()
    return flat[:PERIOD] if repeats else flat
