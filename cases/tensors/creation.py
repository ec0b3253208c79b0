"""Making tensors from sizes, numbers and data."""

from typing import Any

from opdiff.declare import (
    OMIT,
    Array,
    Call,
    Draw,
    DType,
    Spread,
    case,
    dtypes,
    edge,
    fills,
    invalid,
    policy,
    port,
)

NUMPY_DTYPES = tuple(dtype for dtype in dtypes.ALL if dtype != "bfloat16")
# Casting a negative or fractional series to a narrow integer is undefined in C.
SERIES_DTYPES = (*dtypes.FLOATS, "int64", "int32")


def size(draw: Draw, spread: bool = True) -> Any:
    shape = draw.shape("size")
    forms = {"is a tuple": shape, "is a list": list(shape)}
    separate = {"is given as separate ints": Spread(shape)} if spread and shape else {}
    negative = {"has a negative length": invalid((2, -3))}
    return draw.pick("size", forms | separate | negative)


def fill_value(draw: Draw) -> Any:
    numbers = [2.5, 7, True, -3, 0.1, 1 + 2j]
    extremes = [2**40 + 1, 1e-8, float("inf"), float("nan")]
    return draw.pick("fill_value", [*numbers, *map(edge, extremes)])


def sized(draw: Draw) -> Call:
    return Call(size=size(draw), dtype=draw.dtype_argument())


def like(draw: Draw) -> Call:
    x = draw.tensor("input", values=(fills.DISTINCT, fills.NAN_INSIDE), signed=False)
    return Call(input=x, dtype=draw.dtype_argument())


case("torch.zeros", "(size, dtype=None)", policy=policy.EXACT)(sized)
case("torch.ones", "(size, dtype=None)", policy=policy.EXACT)(sized)
case("torch.empty", "(size, dtype=None)", policy=policy.UNSPECIFIED)(sized)
case("torch.zeros_like", "(input, dtype=None)", policy=policy.EXACT)(like)
case("torch.ones_like", "(input, dtype=None)", policy=policy.EXACT)(like)
case("torch.empty_like", "(input, dtype=None)", policy=policy.UNSPECIFIED)(like)


@case("torch.full", "(size, fill_value, dtype=None)")
def full(draw: Draw) -> Call:
    return Call(size=size(draw, False), fill_value=fill_value(draw), dtype=draw.dtype_argument())


port(
    "torch.full",
    "mindspore.ops.full",
    fix="""
    usual = {bool: mindspore.bool_, int: mindspore.int64, float: mindspore.float32}
    dtype = usual.get(type(fill_value), mindspore.complex64) if dtype is None else dtype
    mindspore.ops.full(size, fill_value, dtype=dtype)
    """,
)


@case("torch.full_like", "(input, fill_value, dtype=None)")
def full_like(draw: Draw) -> Call:
    return Call(**like(draw).arguments, fill_value=fill_value(draw))


def series(draw: Draw, start_is_optional: bool) -> Call:
    steps = {
        "is 1": 1,
        "is left out": OMIT,
        "is 2": 2,
        "is 0.5": 0.5,
        "is 0.3": 0.3,
        "is negative": -2,
        "is 0": invalid(0),
    }
    step = draw.pick("step", steps)
    starts = {"is a positive int": 1, "is a negative int": -2, "is a float": 0.5}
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
    # torch cuts fractional bounds to integers in ways of its own: arange(1, 3, 0.5) is all 1.
    fractional = any(isinstance(number, float) for number in (start, end, step))
    options = [
        edge(DType(name)) if fractional and name in dtypes.INTEGERS else DType(name)
        for name in SERIES_DTYPES
    ]
    dtype = draw.pick("dtype", [OMIT, *options], "dtype")
    return Call(start=start, end=end, step=step, dtype=dtype)


case("torch.arange", "(start=0, end=..., step=1, /, dtype=None)", policy=policy.SERIES)(
    lambda draw: series(draw, start_is_optional=True)
)
case("torch.range", "(start, end, step=1, /, dtype=None)", policy=policy.SERIES)(
    lambda draw: series(draw, start_is_optional=False)
)


@case("torch.linspace", "(start, end, steps, dtype=None)", policy=policy.SERIES)
def linspace(draw: Draw) -> Call:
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
    return Call(start=start, end=end, steps=steps, dtype=draw.dtype_argument(SERIES_DTYPES))


@case("torch.eye", "(n, m=None, /, dtype=None)", policy=policy.EXACT)
def eye(draw: Draw) -> Call:
    rows = draw.size("n", 3, least=2)
    odd = {"is 1": 1, "is 0": edge(0), "is negative": invalid(-1)}
    n = draw.pick("n", {"is above 1": rows, **odd})
    m = draw.pick("m", {"is left out": OMIT, "is above n": rows + 2, "equals n": n, **odd})
    return Call(n=n, m=m, dtype=draw.dtype_argument())


def array_of(draw: Draw, name: str, values: tuple[str, ...]) -> Array:
    dtype, shape = draw.dtype(name, NUMPY_DTYPES), draw.shape(name)
    return Array(draw.array(name, dtype, shape, values=values, signed=False))


def shared(draw: Draw, name: str) -> Any:
    menu = {"is left alone": None, "is overwritten after the call": name}
    return draw.pick(f"{name}.afterwards", menu)


@case("torch.tensor", "(data, dtype=None)")
def tensor(draw: Draw) -> Call:
    forms = {
        "is a list of floats": [[0.1, 2.5, 3.0], [4.75, 100.3, 1e-3]],
        "is a list of ints": [[1, 2, 3], [4, 5, 120]],
        "is a list of bools": [True, False],
        "is a list of ints and floats": [1, 2.5],
        "is a list of complex numbers": [1 + 2j, 0.1j],
        "is a tuple": (0.1, 2.0),
        "is a Python float": 0.1,
        "is a Python int": 3,
        "is a numpy array": None,
        "is an empty list": edge([]),
        "is a ragged list": invalid([[1.0, 2.0], [3.0]]),
    }
    data, dtype = draw.pick("data", forms), draw.dtype_argument()
    if data is not None:
        return Call(data=data, dtype=dtype)
    # NaN and huge values are undefined once cast to an integer.
    values = fills.MOVED if dtype is OMIT else (fills.DISTINCT,)
    call = Call(data=array_of(draw, "data", values), dtype=dtype)
    return call.then_overwrite(shared(draw, "data"))


@case("torch.from_numpy", "(ndarray)", policy=policy.EXACT)
def from_numpy(draw: Draw) -> Call:
    call = Call(ndarray=array_of(draw, "ndarray", fills.MOVED))
    return call.then_overwrite(shared(draw, "ndarray"))


@case("torch.numel", "(input)")
def numel(draw: Draw) -> Call:
    return Call(input=draw.tensor("input", values=(fills.DISTINCT,), signed=False))


port("torch.numel", "paddle.numel", fix="int(paddle.numel(input))")


def default_dtype(draw: Draw) -> Call:
    wrong = {"is int64": invalid(DType("int64"))}
    return Call(d=draw.pick("d", {f"is {name}": DType(name) for name in dtypes.FLOATS} | wrong))


UNDER_DEFAULT_DTYPE = """
previous = $lib.get_default_dtype()
$lib.set_default_dtype(d)
try:
    result = {}
finally:
    $lib.set_default_dtype(previous)
result
"""
# The setting shows in what is created while it holds.
CREATED = "$lib.ones([2]), $lib.full([2], 0.5), $lib.eye(2), $lib.ones([2], dtype=$lib.int64) / 2"
case("torch.set_default_dtype", "(d)", script=UNDER_DEFAULT_DTYPE.format(CREATED))(default_dtype)
case("torch.get_default_dtype", "(d)", script=UNDER_DEFAULT_DTYPE.format("$api()"))(default_dtype)
