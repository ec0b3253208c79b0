"""Names the arguments that a user's call gives by position, also where torch has overloads."""

from collections.abc import Mapping, Sequence
from typing import Any

from opdiff.inputs.values import Call, Spread, Tensor
from opdiff.search.space import Space

_NUMPY_NAMES = {"axis": "dim", "keepdims": "keepdim"}
_DROPOUTS = ("dropout", "dropout_p")


def named(space: Space, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """A function's arguments or a layer's inputs, of which some are named by their place."""
    signature = space.case.signature
    names = signature.names if signature.inputs is None else signature.inputs
    positional = [value for name, value in arguments.items() if name.isdigit()]
    keywords = {
        name if name in signature.names else _NUMPY_NAMES.get(name, name): value
        for name, value in arguments.items()
        # A layer takes `dtype=` from its input.
        if not name.isdigit() and not (name == "dtype" and signature.inputs is not None)
    }
    keywords = {n: v for n, v in keywords.items() if v is not None or n in signature.names}
    return by_position(space, names, positional, list(keywords)) | keywords


def dropout_of(call: Call, space: Space) -> str:
    """The argument that makes this call of a steady operation random, or ""."""
    defaults = {p.name: p.default for p in space.case.signature.parameters if p.name in _DROPOUTS}
    rates = {
        name: call.arguments.get(name, text and float(text)) for name, text in defaults.items()
    }
    return next((name for name, rate in rates.items() if rate), "")


def by_position(
    space: Space, names: Sequence[str], values: Sequence[Any], keywords: Sequence[str] = ()
) -> dict[str, Any]:
    """A value beyond the last name gets its place as its name."""
    parameters = {parameter.name: parameter for parameter in space.case.signature.parameters}
    names, values, found = [n for n in names if n not in keywords], list(values), {}

    def is_passed_over(name: str, later: Sequence[str]) -> bool:
        if name not in parameters or parameters[name].default is None or not later:
            return False
        # `arange(5)` has no start, and `max(x, 1)` no other tensor.
        required = sum(n in parameters and parameters[n].default is None for n in later)
        fits = (type(values[0]) in space.argument_types.get(n, ()) for n in (name, later[0]))
        return len(values) <= required or (
            parameters[name].positional_only and list(fits) == [False, True]
        )

    for at, name in enumerate(names):
        if values and not is_passed_over(name, names[at + 1 :]):
            is_several = isinstance(values[0], int | Tensor) or len(values) > 1
            is_packed = isinstance(values[0], list | tuple)
            if is_several and not is_packed and Spread in space.argument_types.get(name, ()):
                values = [Spread(tuple(values))]
            found[name] = values.pop(0)
    return found | {f"at place {len(found) + at}": value for at, value in enumerate(values, 1)}
