"""What the cases of this family share: weights, batches of images, and the usual menus."""

from collections.abc import Collection, Sequence
from typing import Any

from opdiff.declare import OMIT, Draw, Shape, Tensor, dtypes, edge, extra, fills, invalid, policy

F = "torch.nn.functional"

SUMMED = (fills.DISTINCT, fills.NEAR_HUNDRED, fills.TINY, fills.INFINITY, fills.NAN_INSIDE)
"""Enough for an operation that is linear in its input."""
LOGITS = (*fills.FINITE, fills.INFINITY, fills.NAN_INSIDE)

IMAGE_SIDES = {1: (16000,), 2: (224, 224), 3: (8, 56, 56)}
"""By the number of axes: a second of sound, a picture, a clip."""

HINGE = policy.Policy(
    "hinge",
    "The loss is a margin near 1 less a score, so a loss near 0 has the rounding of the margin.",
    scale=1.0,
)


def weights(draw: Draw, name: str, dtype: str, shape: Shape) -> Tensor:
    """Distinct values of both signs that add no choice."""
    if not dtypes.is_inexact(dtype):
        return draw.plain(name, dtype, shape, (1, 7))
    data = draw.plain(name, "float64", shape, (-1.0, 1.5)).data
    if dtype in dtypes.COMPLEX:
        data = data + 1j * draw.plain(f"{name}.imag", "float64", shape, (-1.0, 1.5)).data
    return Tensor(dtypes.rounded(data, dtype), dtype)


def bias(draw: Draw, dtype: str, count: int) -> Any:
    menu = {
        "is given": weights(draw, "bias", dtype, (count,)),
        "is left out": OMIT,
        "is None": None,
        "has the wrong length": invalid(weights(draw, "bias", dtype, (count + 1,))),
    }
    return draw.pick("bias", menu)


def images(
    draw: Draw,
    rank: int,
    among: Sequence[str] = dtypes.FLOATS,
    values: Collection[str] = SUMMED,
    signed: bool = True,
) -> Tensor:
    """An input with batch and channel axes, and `rank` axes for a window to slide along."""
    lengths = (8, 7, 5)[:rank]
    menu = {
        "is batched": (2, 3, *lengths),
        "has equal odd sides": (1, 2, *(9,) * rank),
        "has equal even sides": (1, 2, *(6,) * rank),
        "has no batch axis": (2, *lengths),
        "has a long axis": (1, 1, *lengths[1:], 101),
        "has an image's size": extra((1, 2, *IMAGE_SIDES[rank])),
        "has an empty batch": edge((0, 3, *lengths)),
    }
    dtype, shape = draw.dtype("input", among), draw.shape("input", menu, least=4)
    return draw.tensor("input", dtype=dtype, shape=shape, values=values, signed=signed)


def per_axis(value: Any, rank: int, default: Any) -> Shape:
    """An argument such as `stride`, with one entry for each axis."""
    value = default if value is OMIT or value is None else value
    return (value,) * rank if isinstance(value, int) else tuple(value)


def reduction(draw: Draw, *more: str) -> Any:
    return draw.pick("reduction", [OMIT, "mean", "sum", "none", *more, invalid("average")])


def optional(draw: Draw, name: str, like: Tensor, **shapes: Shape) -> Any:
    """Positive weights for a loss, in one of these shapes."""
    menu = {f"is given per {per}": shape for per, shape in shapes.items()}
    shape = draw.pick(name, {"is left out": None, **menu})
    return OMIT if shape is None else draw.plain(name, like.dtype, shape, (0.2, 2.0))


def with_zero_row(draw: Draw, name: str, x: Tensor) -> Tensor:
    """Offers a vector of length zero, where only `eps` stands between a norm and 0 / 0."""
    menu = {"has no row of zeros": False, "has a row of zeros": True}
    if x.ndim < 2 or not x.data.size or not draw.pick(f"{name}.rows", menu, "data"):
        return x
    data = x.data.copy()
    data[0] = 0
    return Tensor(data, x.dtype, x.transposed)
