"""Making tensors from Python numbers, lists, arrays and buffers."""

from typing import Any

import numpy as np

from opdiff.declare import (
    OMIT,
    SHAPES,
    Array,
    Call,
    Draw,
    DType,
    Spread,
    case,
    dtypes,
    edge,
    extra,
    fills,
    invalid,
    policy,
    port,
    recipe,
    shapes,
)

from .common import NUMPY_DTYPES, described, is_plain, numbers, shared

ARRAY, TENSOR = "is a numpy array", "is a tensor"
# Positive and under 128, so that a cast to any integer is defined.
LISTS: dict[str, Any] = {
    "is a list of floats": [[0.1, 2.5, 3.0], [4.75, 100.3, 1e-3]],
    "is a list of ints": [[1, 2, 3], [4, 5, 120]],
    "is a list of bools": [True, False],
    "is a list of ints and floats": [1, 2.5],
    "is an empty list": edge([]),
    "is a ragged list": invalid([[1.0, 2.0], [3.0]]),
}
DATA: dict[str, Any] = {
    **LISTS,
    "is a list of complex numbers": [1 + 2j, 0.1j],
    "is a list of bools and ints": [True, 2],
    "is a tuple": (0.1, 2.0),
    "is a tuple of tuples": extra(((1, 2), (3, 4))),
    "is a range": extra(range(5)),
    "is a numpy float": extra(Array(np.array(0.1, "float32"), is_scalar=True)),
    "is a numpy int": extra(Array(np.array(3), is_scalar=True)),
    "is a list of numpy floats": extra([Array(np.array(n), is_scalar=True) for n in (0.1, 2.5)]),
    "is a list of arrays": extra([Array(np.array([0.1, n], "float32")) for n in (2.5, 3.0)]),
    "is a Python float": 0.1,
    "is a Python int": 3,
    "is a Python bool": True,
    "is a list of empty lists": edge([[], []]),
    ARRAY: ARRAY,
    TENSOR: TENSOR,
}
BEYOND_INTEGERS: dict[str, Any] = {
    "is a list of negative floats": [-0.1, -2.5],
    "is a list with NaN and infinity": edge([0.5, float("nan"), float("-inf")]),
    "is a list of large ints": edge([2**40 + 1, -(2**53) - 1]),
}


def array_of(
    draw: Draw, name: str, values: tuple[str, ...], among: dict[str, Any] = SHAPES
) -> Array:
    dtype, shape = draw.dtype(name, NUMPY_DTYPES), draw.shape(name, among)
    return Array(draw.array(name, dtype, shape, values=values, signed=False))


def converted(draw: Draw, name: str = "data", may_be_integer: bool = False, **more: Any) -> Call:
    dtype = draw.dtype_argument()
    # NaN and huge values are undefined once cast to an integer.
    narrow = may_be_integer if dtype is OMIT else dtype.name in dtypes.INTEGERS
    data = draw.pick(name, DATA if narrow else DATA | BEYOND_INTEGERS)
    values = (fills.DISTINCT,) if narrow else fills.MOVED
    overwritten = None
    if data is ARRAY:
        data, overwritten = array_of(draw, name, values), shared(draw, name)
    elif data is TENSOR:
        data = draw.tensor(name, values=values, signed=False)
        overwritten = shared(draw, name) if is_plain(data) else None
    return Call(**{name: data}, dtype=dtype, **more).then_overwrite(overwritten)


def shares_an_array(call: Call) -> bool:
    """Only a tensor on the CPU can share an array's memory."""
    has_array = any(isinstance(value, Array) for value in call.arguments.values())
    return has_array and (bool(call.overwritten) or call.arguments.get("copy") is False)


case("torch.tensor", "(data, dtype=None)")(converted)
case("torch.as_tensor", "(data, dtype=None)", on_host=shares_an_array)(converted)
case(
    "torch.asarray", "(obj, dtype=None, copy=None)", synonyms={"obj": "a"}, on_host=shares_an_array
)(lambda draw: converted(draw, "obj", copy=draw.flag("copy")))


@case("torch.Tensor.new_tensor", "(input, data, dtype=None)")
def new_tensor(draw: Draw) -> Call:
    x = described(draw, shape=(2, 5))
    return converted(draw, may_be_integer=x.dtype in dtypes.INTEGERS, input=x)


port(
    "torch.Tensor.new_tensor",
    "paddle.to_tensor",
    call="$api(data, dtype=input.dtype if dtype is None else dtype)",
)


@case("torch.scalar_tensor", "(s, dtype=None)")
def scalar_tensor(draw: Draw) -> Call:
    return Call(s=numbers(draw, "s"), dtype=draw.dtype_argument())


@case("torch.from_numpy", "(ndarray)", policy=policy.EXACT)
def from_numpy(draw: Draw) -> Call:
    call = Call(ndarray=array_of(draw, "ndarray", fills.MOVED))
    return call.then_overwrite(shared(draw, "ndarray"))


@case("torch.from_dlpack", "(ext_tensor, copy=None)", policy=policy.EXACT)
def from_dlpack(draw: Draw) -> Call:
    if draw.pick("ext_tensor", {ARRAY: False, TENSOR: True}):
        return Call(ext_tensor=draw.moved("ext_tensor"), copy=draw.flag("copy"))
    call = Call(ext_tensor=array_of(draw, "ext_tensor", fills.MOVED), copy=draw.flag("copy"))
    return call.then_overwrite(shared(draw, "ext_tensor"))


@case(
    "torch.frombuffer",
    "(buffer, dtype, count=-1, offset=0)",
    policy=policy.EXACT,
    script="$api(buffer, dtype=dtype, $rest)",
)
def frombuffer(draw: Draw) -> Call:
    dtype = draw.dtype("result", NUMPY_DTYPES)
    data = draw.array("buffer", dtype, (draw.size("length", 7, least=4),), fills.MOVED)
    offsets = {"is left out": OMIT, "is one element": data.itemsize}
    return Call(
        buffer=Array(np.frombuffer(data.tobytes(), "uint8").copy()),
        dtype=DType(dtype),
        count=draw.pick("count", [OMIT, -1, 1, 3, invalid(1000)]),
        offset=draw.pick("offset", offsets),
    )


recipe(
    "torch.frombuffer",
    "paddle",
    "paddle.to_tensor(np.frombuffer(buffer, dtype.name.lower(), count, offset))",
)


def constructed(draw: Draw) -> Call:
    sizes = {"is two sizes": Spread((2, 3)), "is one size": 5, "is left out": edge(OMIT)}
    arrays = {"is a list of arrays": DATA["is a list of arrays"]}
    data = draw.pick("data", {**LISTS, ARRAY: ARRAY, **arrays, **sizes})
    if data is ARRAY:
        # torch would read a 0-d integer array as a size.
        data = array_of(draw, "data", (fills.DISTINCT,), shapes(1, 2, 3))
    return Call(data=data)


# Given sizes, a constructor leaves the elements uninitialised.
INITIALISED = "result if isinstance(data, (list, np.ndarray)) else result.size"
TYPED = {
    "Float": "float32",
    "Double": "float64",
    "Half": "float16",
    "Long": "int64",
    "Int": "int32",
    "Short": "int16",
    "Byte": "uint8",
    "Bool": "bool",
}
for prefix in ("", "BFloat16", "Char", *TYPED):
    case(f"torch.{prefix}Tensor", "(data=(0,), /)", view=INITIALISED)(constructed)
for prefix, dtype_name in TYPED.items():
    # The table's row is for data. Several sizes, or none, cannot be its one argument.
    port(
        f"torch.{prefix}Tensor",
        "paddle.to_tensor",
        call=f"""
        make = paddle.empty if isinstance(data, tuple) else paddle.to_tensor
        make(data, dtype="{dtype_name}")
        """,
    )
