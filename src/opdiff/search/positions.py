"""Names the arguments that a user's call gives by position, also where torch has overloads."""

from collections.abc import Sequence
from typing import Any

from opdiff.inputs.values import Spread, Tensor
from opdiff.search.space import Space


def by_position(
    space: Space, names: Sequence[str], values: Sequence[Any], keywords: Sequence[str] = ()
) -> dict[str, Any]:
    """A value beyond the last name gets its place as its name."""
    parameters = {parameter.name: parameter for parameter in space.case.signature.parameters}
    names, values, named = [n for n in names if n not in keywords], list(values), {}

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
            named[name] = values.pop(0)
    return named | {f"at place {len(named) + at}": value for at, value in enumerate(values, 1)}
