"""Evenly spaced numbers."""

from typing import Any

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    DType,
    Tensor,
    case,
    dtypes,
    edge,
    invalid,
    policy,
)

# Casting a negative or fractional series to a narrow integer is undefined in C.
SERIES_DTYPES = (*dtypes.FLOATS, "int64", "int32")


def series_dtype(draw: Draw, *numbers: Any) -> Any:
    # torch cuts fractional bounds to integers in ways of its own: arange(1, 3, 0.5) is all 1.
    fractional = any(isinstance(number, float) for number in numbers)
    options = [
        edge(DType(name)) if fractional and name in dtypes.INTEGERS else DType(name)
        for name in SERIES_DTYPES
    ]
    return draw.pick("dtype", [OMIT, *options], "dtype")


def series(draw: Draw, start_is_optional: bool) -> Call:
    steps = {
        "is 1": 1,
        "is left out": OMIT,
        "is 2": 2,
        "is 0.5": 0.5,
        "is 0.3": 0.3,
        "is 0.1": 0.1,
        "is negative": -2,
        "is 0": invalid(0),
    }
    step = draw.pick("step", steps)
    starts = {"is a positive int": 1, "is a negative int": -2, "is a float": 0.5}
    starts |= {"is 0": 0, "is a whole float": 2.0}
    optional = {"is left out": OMIT} if start_is_optional and step is OMIT else {}
    start = draw.pick("start", starts | optional)
    lengths = {
        "is a whole distance away": draw.size("length", 6),
        "is a fractional distance away": 2.75,
        "is far away": 200,
        "equals start": edge(0),
        "lies the wrong way": invalid(-3),
    }
    length = draw.pick("end", lengths) * (-1 if step == -2 else 1)
    end = length if start is OMIT else start + length
    dtype = series_dtype(draw, start, end, step)
    # Model code often takes the bound from a tensor, as in `arange(lengths.max())`.
    if draw.pick("end.type", {"is a Python number": False, "is a 0-d tensor": True}):
        kind = "float32" if isinstance(end, float) else "int64"
        end = Tensor(dtypes.rounded(end, kind), kind)
    return Call(start=start, end=end, step=step, dtype=dtype)


case("torch.arange", "(start=0, end=..., step=1, /, dtype=None)", policy=policy.SERIES)(
    lambda draw: series(draw, start_is_optional=True)
)
case("torch.range", "(start, end, step=1, /, dtype=None)", policy=policy.SERIES)(
    lambda draw: series(draw, start_is_optional=False)
)


def spaced(draw: Draw) -> dict[str, Any]:
    start = draw.pick("start", {"is a float": 0.5, "is an int": 1, "is negative": -2.5})
    ends = {"is a float": 3.7, "is an int": 10, "is below start": -7.0, "equals start": start}
    counts = {
        "is above 2": draw.size("steps", 6, least=3),
        "is 2": 2,
        "is 1": 1,
        "is 131": 131,
        "is 0": edge(0),
        "is negative": invalid(-1),
    }
    end, steps = draw.pick("end", ends), draw.pick("steps", counts)
    return {"start": start, "end": end, "steps": steps}


NUMPY_NAMES = {"end": "stop", "steps": "num"}


@case(
    "torch.linspace", "(start, end, steps, dtype=None)", policy=policy.SERIES, synonyms=NUMPY_NAMES
)
def linspace(draw: Draw) -> Call:
    ends = spaced(draw)
    return Call(**ends, dtype=series_dtype(draw, *ends.values()))


@case("torch.logspace", "(start, end, steps, base=10.0, dtype=None)", synonyms=NUMPY_NAMES)
def logspace(draw: Draw) -> Call:
    ends = spaced(draw)
    base = draw.pick("base", [OMIT, 2.0, 2, 2.5, 0.5, edge(1.0)])
    # No integer dtype: a power that rounds to just under a whole number is cut to the one below.
    return Call(**ends, base=base, dtype=draw.dtype_argument(dtypes.FLOATS))
