"""What the cases of this family share: sequences of features, flags, dropout and masks.

A layer takes milliseconds to build, so only options that interact are tried in pairs.
"""

from typing import Any

import numpy as np

from opdiff.declare import OMIT, Call, Draw, Shape, Tensor, Use, alone, dtypes, edge

BATCH = 2


def switch(draw: Draw, name: str, default: bool = False) -> Any:
    """A flag whose default value, spelt out, is tried on the plainest sample only."""
    return draw.pick(name, [OMIT, not default, alone(default)])


def batch_first(draw: Draw) -> Any:
    """True comes first: it is the one layout that every target has."""
    return draw.pick("batch_first", [True, OMIT, alone(False)])


def with_dropout(draw: Draw, call: Call, default: float) -> Call:
    """Dropout and the mode go together, since only these combinations are not random."""
    menu: dict[str, Any] = {
        "is 0.0 in training mode": (0.0, Use.TRAINING),
        "is the integer 0": alone((0, Use.TRAINING)),
        "is left out": alone((OMIT, Use.EVAL if default else Use.TRAINING)),
        "is 0.5 in eval mode": (0.5, Use.EVAL),
    }
    dropout, use = draw.pick("dropout", menu)
    call = Call(**call.arguments, dropout=dropout)
    call.use = use
    return call


def signed(draw: Draw, name: str, dtype: str, shape: Shape) -> Tensor:
    """Distinct values of both signs that add no choice."""
    return draw.plain(name, dtype, shape, (-1.5, 2.0))


def features(draw: Draw, name: str, shape: Shape) -> Tensor:
    """The main input, whose dtype the layer and the other inputs take."""
    others = {f"is {dtype}": alone(dtype) for dtype in dtypes.FLOATS[1:]}
    dtype = draw.pick(f"{name}.dtype", {"is float32": "float32", **others}, "dtype")
    data = signed(draw, name, "float64", shape).data
    with_nan = data.copy()
    with_nan.flat[data.size // 2] = np.nan
    menu = {
        "has mixed signs": data,
        "is near 1e-3": alone(data / 1024),
        "is near 10": alone(data * 8),
        "has NaN in the middle": edge(with_nan),
    }
    data = draw.pick(f"{name}.values", menu, "data")
    layouts = {"is contiguous": False, "is not contiguous": alone(True)}
    transposed = len(shape) > 1 and draw.pick(f"{name}.layout", layouts, "data")
    return Tensor(dtypes.rounded(data, dtype), dtype, transposed)


def batch_and_length(draw: Draw, name: str) -> tuple[Shape, int]:
    """The batch axis, if there is one, and the length of the sequences."""
    menu = {
        "is batched": ((BATCH,), 3),
        "has no batch axis": ((), 3),
        "has as many steps as sequences": alone(((BATCH,), BATCH)),
        "has a batch of one": alone(((1,), 3)),
        "has one step": alone(((BATCH,), 1)),
        "has 17 steps": alone(((BATCH,), 17)),
    }
    batch, length = draw.pick(f"{name}.shape", menu, "shape")
    return batch, length


def laid_out(batch: Shape, length: int, width: int, first: Any) -> Shape:
    return (*batch, length, width) if first is True else (length, *batch, width)


def attention_mask(draw: Draw, name: str, dtype: str, shape: Shape, heads: int = 0) -> Any:
    """A causal mask, which leaves each query a key. `heads` counts those of the whole batch."""
    later = np.triu(np.ones(shape, bool), 1)
    menu: dict[str, Any] = {
        "is left out": OMIT,
        "is boolean": Tensor(later, "bool"),
        "is 0 or -inf": Tensor(dtypes.rounded(np.where(later, -np.inf, 0), dtype), dtype),
    }
    if heads:
        menu["is a bias for each head"] = alone(signed(draw, name, dtype, (heads, *shape)))
    return draw.pick(name, menu)


def padding_mask(draw: Draw, name: str, dtype: str, batch: Shape, length: int) -> Any:
    """Each sequence is one step shorter than the one before."""
    kept = np.maximum(length - 1 - np.arange(batch[0] if batch else 1), 1)
    padded = (np.arange(length) >= kept[:, None]).reshape(*batch, length)
    menu = {
        "is left out": OMIT,
        "is boolean": Tensor(padded, "bool"),
        "is 0 or -inf": alone(Tensor(dtypes.rounded(np.where(padded, -np.inf, 0), dtype), dtype)),
    }
    return draw.pick(name, menu)


def causal_hint(draw: Draw, name: str, mask: Any) -> Any:
    """torch takes the hint on trust, so it is only given with a causal mask."""
    if mask is OMIT or mask.ndim != 2:
        return OMIT
    return draw.pick(name, [OMIT, alone(True), alone(False)])
