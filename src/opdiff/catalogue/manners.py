"""The options that every case gains: other ways to write a call, and to differentiate it."""

import ast
import math
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any, TypeGuard

import numpy as np

from opdiff.catalogue.forms import is_in_place
from opdiff.catalogue.signature import Signature
from opdiff.inputs.choices import extra
from opdiff.inputs.draw import Draw
from opdiff.inputs.values import USUAL, WEIGHTS, Array, Call, Manner, Spread, Tensor
from opdiff.language.options import BY_KEYWORD, BY_POSITION, WITH_OUT

if TYPE_CHECKING:
    from opdiff.catalogue.model import Case

CONTAINER = ".container"
_SPECIALS = {"NaN": math.nan, "inf": math.inf, "-inf": -math.inf, "0": 0.0}
_MEETINGS = {
    "is drawn by itself": None,
    **{
        f"is {second} where the first operand is {first}": extra((one, other), edge=True)
        for first, one in _SPECIALS.items()
        for second, other in _SPECIALS.items()
    },
}


def offer_manners(case: "Case", draw: Draw, call: Call) -> None:
    """A sample takes one at most, so each is offered only while the call is as usual."""
    _offer_meetings(draw, call)
    if not case.script:
        _offer_containers(draw, call)
    for name, label, manner, is_edge in (*_spellings(case, call), *_differentiations(case, call)):
        menu = {"is as usual": USUAL, label: extra(manner, is_edge)}
        call.manner = draw.pick(name, menu, "manner")
        if call.manner is not USUAL:
            return


Offer = tuple[str, str, Manner, bool]
"""The choice, its option, and whether ordinary models do without it."""


def _spellings(case: "Case", call: Call) -> list[Offer]:
    if case.script:
        return []
    given, offers = call.arguments, list[Offer]()
    if not any(isinstance(value, Spread) for value in given.values()):
        optional = _optional_up_to_the_last(case.signature, frozenset(given))
        if optional and not case.no_positions:
            label = "passes optional arguments by position"
            offers.append((BY_POSITION, label, Manner(by_position=optional), False))
        later = case.signature.parameters[case.signature.inputs is None :]
        if required := tuple(p.name for p in later if p.name in given):
            label = "names its arguments as torch does"
            offers.append((BY_KEYWORD, label, Manner(by_keyword=required), False))
    if case.policy_of(call).is_random or case.signature.inputs is not None:
        return offers
    offers.append((WITH_OUT, "has out=", Manner(has_out=True), True))
    name, first = next(iter(given.items()), ("", None))
    if _is_float32(first) and first.data.size and first.ndim and not case.view:
        if case.has_forms or is_in_place(case.name):
            label = "is a view that the call writes through"
            offers.append((f"{name}.base", label, Manner(writes="to a view"), True))
        if case.policy.exact and not first.transposed:
            label = "is written to in place"
            offers.append(("the result.writes", label, Manner(writes="to the result"), True))
    return offers


def _differentiations(case: "Case", call: Call) -> list[Offer]:
    if case.no_gradient or case.policy.is_random or not (case.is_one_call or case.has_weights):
        return []
    names = [name for name, value in call.arguments.items() if _is_float32(value)]
    offers: list[Offer] = []
    if names or any(map(_is_float32, call.leaves())):
        offers.append(("the gradient.order", "is differentiated again", Manner(twice=True), True))
    names += [WEIGHTS] * case.has_weights
    for name in names if len(names) > 1 else ():
        offers.append((f"{name}.gradient", "alone must get a gradient", Manner(only=name), False))
    return offers


def _is_float32(value: Any) -> TypeGuard[Tensor]:
    return isinstance(value, Tensor) and value.dtype == "float32"


@cache
def _optional_up_to_the_last(signature: Signature, given: frozenset[str]) -> tuple[str, ...]:
    """Empty if one on the way is left out and has no literal for a default."""
    optional = [p for p in signature.parameters if p.default is not None]
    while optional and (optional[-1].name not in given or optional[-1].positional_only):
        optional.pop()
    with suppress(ValueError):
        for parameter in optional:
            if parameter.name not in given:
                ast.literal_eval(str(parameter.default))
        # One that is positional anyway and left out belongs to another overload.
        return tuple(p.name for p in optional if not p.positional_only)
    return ()


def _offer_meetings(draw: Draw, call: Call) -> None:
    """Special values in both operands at one position."""
    (own, first), *_ = call.arguments.items() or [("", None)]
    name = next(iter(draw.broadcasting), own)
    second = call.arguments.get(name)
    if name == own or not _is_float32(first) or not _is_float32(second):
        return
    if first.shape == second.shape and first.data.size > 1:
        values = draw.pick(f"{name}.meeting", _MEETINGS, "data") or ()
        for (key, tensor), value in zip(((own, first), (name, second)), values, strict=False):
            data = tensor.data.copy()
            data.flat[1] = value
            call.arguments[key] = replace(tensor, data=data)


def _offer_containers(draw: Draw, call: Call) -> None:
    """torch takes a list for a tuple, a tuple for one size, and numpy's numbers for Python's."""
    sides = getattr(call.arguments.get("input"), "ndim", 0) - 2
    for name, value in call.arguments.items():
        other: dict[str, Any] = {}
        if type(value) is tuple and value:
            other = {"is given as a list": extra(list(value))}
        elif type(value) is list and value:
            other = {"is given as a tuple": extra(tuple(value))}
        elif type(value) is int and name in ("size", "output_size") and sides > 0:
            other = {"is given as a tuple": extra((value,) * sides)}
        elif type(value) in (int, float) and name == "other":
            other = {"is given as a numpy scalar": extra(Array(np.array(value), is_scalar=True))}
        if other:
            menu = {"is as usual": value, **other}
            call.arguments[name] = draw.pick(f"{name}{CONTAINER}", menu, "manner")
