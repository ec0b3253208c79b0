"""Calls as JSON, for the witnesses in results and baselines. Decoding never yields code."""

import math
from typing import Any

import msgspec
import numpy as np

from opdiff.inputs import dtypes, periods
from opdiff.inputs.dtypes import Data
from opdiff.inputs.values import (
    USUAL,
    Array,
    Call,
    DType,
    Image,
    Manner,
    Spread,
    Symbol,
    Tensor,
    Use,
)

_MOST_ELEMENTS = 1 << 23
"""That a few numbers in a file may stand for."""


def encode_call(call: Call) -> dict[str, Any]:
    stored: dict[str, Any] = {"arguments": {n: _encode(v) for n, v in call.arguments.items()}}
    if call.overwritten:
        stored["overwritten"] = call.overwritten
    if call.use:
        stored["use"] = call.use.value
    if call.manner != USUAL:
        stored["manner"] = msgspec.to_builtins(call.manner)
    if call.policy_name:
        stored["policy"] = call.policy_name
    return stored


def decode_call(stored: Any) -> Call:
    """Raises ValueError for anything that `encode_call` does not write."""
    try:
        arguments = {name: decode_value(value) for name, value in stored["arguments"].items()}
        overwritten = stored.get("overwritten")
        if not all(name.isidentifier() for name in arguments):
            raise ValueError("an argument's name is not an identifier")
        if overwritten is not None and overwritten not in arguments:
            raise ValueError("'overwritten' names no argument")
    except (AttributeError, KeyError, OverflowError, TypeError) as error:
        raise ValueError(f"malformed value ({error!r})") from error
    call = Call(**arguments).then_overwrite(overwritten)
    call.use = Use(stored["use"]) if "use" in stored else None
    call.manner = msgspec.convert(stored.get("manner", {}), Manner)
    call.policy_name = str(stored.get("policy", ""))
    return call


def _encode(value: Any) -> Any:
    match value:
        case Tensor():
            return {"tensor": [*_encode_data(value.data, value.dtype), value.transposed]}
        case Array():
            tag = "scalar" if value.is_scalar else "array"
            return {tag: _encode_data(value.data, value.data.dtype.name)}
        case Image():
            return {"image": _encode_data(value.data, value.data.dtype.name)}
        case DType():
            return {"dtype": value.name}
        case Symbol():
            return {"symbol": value.name}
        case Spread():
            return {"spread": _encode(list(value.items))}
        case list():
            return [_encode(item) for item in value]
        case tuple():
            return {"tuple": _encode(list(value))}
        case dict():
            return {"dict": {key: _encode(item) for key, item in value.items()}}
        case slice():
            return {"slice": _encode([value.start, value.stop, value.step])}
        case range():
            return {"range": [value.start, value.stop, value.step]}
        case complex():
            return {"complex": repr(value)}
        case float() if not math.isfinite(value):
            return {"float": repr(value)}
    return {"ellipsis": None} if value is ... else value


def decode_value(stored: Any) -> Any:
    if isinstance(stored, list):
        return [decode_value(item) for item in stored]
    if not isinstance(stored, dict):
        return stored
    ((tag, content),) = stored.items()
    match tag:
        case "tensor":
            return Tensor(_decode_data(*content[:3]), content[0], bool(content[3]))
        case "array" | "scalar":
            return Array(_decode_data(*content), tag == "scalar")
        case "range":
            return range(*content)
        case "image":
            return Image(_decode_data(*content))
        case "dtype":
            return DType(_known(content))
        case "symbol":
            return Symbol(str(content))
        case "spread":
            return Spread(tuple(decode_value(content)))
        case "tuple":
            return tuple(decode_value(content))
        case "dict":
            return {key: decode_value(item) for key, item in content.items()}
        case "slice":
            return slice(*decode_value(content))
        case "complex":
            return complex(content)
        case "float":
            return float(content)
        case "ellipsis":
            return ...
    raise ValueError(f"unknown kind of value {tag!r}")


def _encode_data(data: Data, dtype: str) -> list[Any]:
    # As text, because JSON has no NaN and its readers round large integers.
    flat = periods.shortest(data)
    flat = flat.astype("uint8") if dtype == "bool" else flat
    return [dtype, list(data.shape), " ".join(map(str, flat))]


def _decode_data(dtype: str, shape: list[int], text: str) -> Data:
    parse: Any = complex if dtype in dtypes.COMPLEX else float if dtype in dtypes.FLOATS else int
    numbers = [parse(word) for word in text.split()]
    flat = np.array(numbers, dtype=dtypes.storage(_known(dtype)))
    is_period = flat.size == periods.PERIOD < math.prod(shape) <= _MOST_ELEMENTS
    return np.resize(flat, shape) if is_period else flat.reshape(shape)


def _known(dtype: str) -> str:
    if dtype not in dtypes.ALL:
        raise ValueError(f"unknown dtype {dtype!r}")
    return dtype
