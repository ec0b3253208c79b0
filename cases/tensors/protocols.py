"""Turning tensors into Python numbers, lists, strings, arrays and pickles."""

from typing import Any

from opdiff.declare import (
    OMIT,
    SHAPES,
    Call,
    Draw,
    case,
    dtypes,
    fills,
    invalid,
    policy,
    recipe,
    symbol,
)

from .common import NUMPY_DTYPES, any_tensor, castable, is_plain, shared

ONE_ELEMENT: dict[str, Any] = {
    "is 0-d": (),
    "is 1-d": (1,),
    "is 3-d": (1, 1, 1),
    "has several elements": invalid((2, 3)),
    "is empty": invalid((0,)),
}


def one_element(draw: Draw) -> Call:
    return Call(input=draw.tensor("input", shape=ONE_ELEMENT))


case("torch.Tensor.item", "(input)", policy=policy.EXACT)(one_element)
case("torch.is_nonzero", "(input)", policy=policy.EXACT)(one_element)
recipe("torch.is_nonzero", "paddle", "bool(input.item())")
case("torch.Tensor.__bool__", "(input)", policy=policy.EXACT, script="bool(input)")(one_element)
case("torch.Tensor.__len__", "(input)", policy=policy.EXACT, script="len(input)")(any_tensor)


# As text, since a Python int has no largest value.
@case("torch.Tensor.__int__", "(input)", script="str(int(input))")
def to_int(draw: Draw) -> Call:
    return Call(input=draw.tensor("input", dtype=(*dtypes.REAL, "bool"), shape=ONE_ELEMENT))


@case("torch.Tensor.__index__", "(input)", policy=policy.EXACT)
def to_index(draw: Draw) -> Call:
    return Call(input=draw.tensor("input", dtype=(*dtypes.INTEGERS, "bool"), shape=ONE_ELEMENT))


# Only a 0-d tensor is formatted as its number. Any other prints in the framework's own style.
@case("torch.Tensor.__format__", "(input, format_spec)", script="format(input, format_spec)")
def formatted(draw: Draw) -> Call:
    x = draw.tensor("input", shape=())
    specs = [".2f", "", ".3e", ">12.4g", "+.6f", *["d", "05d"] * (not dtypes.is_inexact(x.dtype))]
    return Call(input=x, format_spec=draw.pick("format_spec", specs))


@case("torch.Tensor.tolist", "(input)", policy=policy.EXACT)
def tolist(draw: Draw) -> Call:
    # Every number of the result is judged by itself, so the long axis stands alone.
    return Call(input=draw.moved("input", shape=SHAPES | {"has a long axis": (101,)}))


@case(
    "torch.Tensor.numpy",
    "(input, force=None, written=False)",
    policy=policy.EXACT,
    script="""
    array = $api(input) if force is None else $api(input, force=force)
    if written:
        array[...] = 0
    array
    """,
    on_host=True,
)
def to_numpy(draw: Draw) -> Call:
    x = draw.moved("input", dtype=NUMPY_DTYPES)
    # Writing to the array changes the input if the two share memory.
    menu = {"is left alone": OMIT, "is written to": True}
    written = draw.pick("the array", menu) if is_plain(x) else OMIT
    return Call(input=x, force=draw.flag("force"), written=written)


@case(
    "torch.Tensor.__array__",
    "(input, dtype=None)",
    policy=policy.EXACT,
    script="np.asarray(input, dtype)",
    on_host=True,
)
def to_array(draw: Draw) -> Call:
    before = draw.dtype("input", NUMPY_DTYPES)
    dtype = draw.pick("dtype", [OMIT, "float32", "float64", "int64", "bool"])
    x = castable(draw, "input", before, before if dtype is OMIT else dtype)
    return Call(input=x, dtype=dtype).then_overwrite(shared(draw, "input") if is_plain(x) else None)


def copied(draw: Draw, **more: Any) -> Call:
    x = draw.moved("input")
    return Call(input=x, **more).then_overwrite(shared(draw, "input") if is_plain(x) else None)


case(
    "torch.Tensor.__deepcopy__",
    "(input)",
    policy=policy.EXACT,
    script="import copy\ncopy.deepcopy(input)",
)(copied)
case(
    "torch.Tensor.__reduce_ex__",
    "(input, protocol)",
    policy=policy.EXACT,
    script="import pickle\npickle.loads(pickle.dumps(input, protocol))",
)(lambda draw: copied(draw, protocol=draw.pick("protocol", [4, 2, 5])))

FUNCTIONS = {
    label: symbol(f"function that {label}", torch=code, paddle=code)
    for label, code in {
        "is arithmetic": "lambda v: v * 2 + 1",
        "branches on its argument": "lambda v: v if v > 2 else v * 0",
        "returns a constant": "lambda v: 3",
    }.items()
}


@case("torch.Tensor.apply_", "(input, callable, /)", on_host=True)
def apply_(draw: Draw) -> Call:
    values = (fills.DISTINCT, fills.ZEROS, fills.NAN_INSIDE)
    x = draw.tensor("input", dtype=(*dtypes.FLOATS, "int64", "int32"), values=values)
    return Call(input=x, callable=draw.pick("callable", FUNCTIONS))
