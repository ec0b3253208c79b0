"""Looking values up: in sorted sequences and in sets."""

from typing import Any

import numpy as np

from opdiff.declare import (
    OMIT,
    SHAPES,
    Call,
    Draw,
    Tensor,
    case,
    dtypes,
    edge,
    fills,
    invalid,
)

from .operands import Data, holding, numeric_partner

BOUNDARIES = {
    "is 1-d": (5,),
    "has an even length": (4,),
    "has one element": (1,),
    "has a long axis": (131,),
    "is empty": edge((0,)),
}
SEQUENCES = {**BOUNDARIES, "is 2-d": (3, 5), "is 3-d": (2, 3, 4), "is 0-d": invalid(())}
# No NaN: a sequence that holds one is not sorted.
STEPS = (
    fills.DISTINCT,
    fills.TIES,
    fills.HALVES,
    fills.ZEROS,
    fills.NEAR_ONE,
    fills.HUGE,
    fills.INFINITY,
)


def with_hits(draw: Draw, name: str, x: Tensor, known: Data) -> Tensor:
    """`x`, with every other finite element taken from `known` as far as its dtype holds them."""
    if x.dtype not in dtypes.FLOATS and known.dtype != x.data.dtype:
        known = known[(known >= 0) & (known < 100)]
    menu = {"has exact matches": True, "has no planted matches": False}
    if not (x.data.size and known.size and draw.pick(f"{name}.matches", menu, "data")):
        return x
    flat = x.data.flatten()
    hits = dtypes.rounded(np.resize(known, flat[::2].size), x.dtype)
    flat[::2] = np.where(np.isfinite(flat[::2]), hits, flat[::2])
    return holding(x, flat.reshape(x.shape))


def sought(draw: Draw, name: str, among: Tensor, shape: Any, scalars: bool = True) -> Any:
    """What is looked for in `among`: a tensor of any numeric dtype, or a Python number."""
    forms = {"is a tensor": None, "is a Python float": 1.5, "is a Python int": 2}
    if scalars and (number := draw.pick(name, forms)):
        return number
    x = draw.tensor(name, dtype=numeric_partner(draw, name, among), shape=shape)
    return with_hits(draw, name, x, among.data.reshape(-1))


@case(
    "torch.searchsorted",
    "(sorted_sequence, values, out_int32=False, right=False, side=None, sorter=None)",
    synonyms={"sorted_sequence": "a", "values": "v"},
)
def searchsorted(draw: Draw) -> Call:
    shuffled = draw.tensor("sorted_sequence", dtype=dtypes.REAL, shape=SEQUENCES, values=STEPS)
    batch = shuffled.shape[:-1]
    shape: Any = SHAPES
    if batch:
        count = draw.size("values.size", 6)
        menu = {
            "has the sequence's leading axes": (*batch, count),
            "is empty on its last axis": edge((*batch, 0)),
            "has other leading axes": invalid((batch[0] + 1, *batch[1:], count)),
        }
        shape = draw.pick("values.shape", menu, "shape")
    values = sought(draw, "values", shuffled, shape, scalars=not batch)
    sequence = shuffled
    sorter: Any = OMIT
    if shuffled.ndim:
        if draw.pick("sorter", {"is left out": False, "is given": True}):
            order = np.argsort(shuffled.data, kind="stable").astype("int64")
            sorter = Tensor(order, "int64")
        else:
            sequence = holding(shuffled, np.sort(shuffled.data))
    right = draw.flag("right")
    left = invalid("left") if right is True else "left"
    return Call(
        sorted_sequence=sequence,
        values=values,
        out_int32=draw.flag("out_int32"),
        right=right,
        side=draw.pick("side", [OMIT, left, "right", invalid("middle")]),
        sorter=sorter,
    )


@case("torch.bucketize", "(input, boundaries, out_int32=False, right=False)")
def bucketize(draw: Draw) -> Call:
    menu = {**BOUNDARIES, "is 2-d": invalid((3, 4))}
    steps = draw.tensor("boundaries", dtype=dtypes.REAL, shape=menu, values=STEPS)
    # torch leaves the result undefined unless the boundaries strictly increase.
    rising = np.unique(steps.data) if steps.ndim == 1 else np.sort(steps.data)
    return Call(
        input=sought(draw, "input", steps, SHAPES),
        boundaries=holding(steps, rising),
        out_int32=draw.flag("out_int32"),
        right=draw.flag("right"),
    )


def is_unique(value: Any) -> bool:
    return not isinstance(value, Tensor) or np.unique(value.data).size == value.data.size


@case(
    "torch.isin",
    "(elements, test_elements, assume_unique=False, invert=False)",
    synonyms={"elements": "element"},
)
def isin(draw: Draw) -> Call:
    x = draw.tensor("elements", dtype=dtypes.REAL)
    sets = {**BOUNDARIES, "is 2-d": (2, 3), "is 0-d": edge(())}
    tests = sought(draw, "test_elements", x, sets)
    elements: Any = x
    if isinstance(tests, Tensor):
        # torch itself fails on a set that is not contiguous, which does not make it wrong input.
        tests = Tensor(tests.data, tests.dtype)
        elements = draw.pick("elements", {"is a tensor": x, "is a Python int": 2})
    # The result is undefined if the promise is false, also after promotion to a common dtype.
    may_promise = is_unique(x) and is_unique(tests) and getattr(tests, "dtype", x.dtype) == x.dtype
    promise = draw.pick("assume_unique", [OMIT, False] + [True] * may_promise)
    return Call(
        elements=elements, test_elements=tests, assume_unique=promise, invert=draw.flag("invert")
    )
