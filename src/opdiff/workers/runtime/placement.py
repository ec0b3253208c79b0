"""Finds out whether an accelerator really computed a result."""

from __future__ import annotations

import contextlib
import os
import re
import tempfile
import warnings
from collections.abc import Iterator
from typing import Any

from .backends import Backend, FellBack

FELL_BACK = FellBack.__name__
UNVERIFIED = "unverified"
"""A result without tensors, such as a number or an image, does not say where it was computed."""
_NOTICE = re.compile(r"(?m)^.*will fall ?back to (?:run on the )?CPU.*$")
_OPERATOR = re.compile(r"\b(?:aten|torchvision)::\w+(?:\.\w+)?")
REFUSES_TO_FALL_BACK = "CPU fallback is disabled"


def place_of(result: Any, inputs: Any, exported: list[str], backend: Backend) -> str:
    """`exported` are the places of the tensors that the program itself turned into arrays."""
    places = {*exported, *_places(result, backend)}
    # One tensor on a card is enough, since lengths and step counts rightly stay on the host.
    # Not so for gradients: the outputs beside them were computed by another kernel.
    is_backward = isinstance(result, dict) and "gradients" in result
    order = ("cpu", "cuda", "ascend") if is_backward else ("cuda", "ascend", "cpu")
    place = next((place for place in order if place in places), UNVERIFIED)
    # MindSpore moves a tensor when a kernel first needs it, so a view of an input may never move.
    has_not_moved = set(_places(inputs, backend)) == {"cpu"}
    return UNVERIFIED if place == "cpu" and has_not_moved else place


@contextlib.contextmanager
def exports(names: dict[str, Any], backend: Backend) -> Iterator[list[str]]:
    """Gives the places of the tensors that pass through the helper `<framework>_numpy`."""
    places: list[str] = []
    name = f"{backend.name}_numpy"
    if (helper := names.get(name)) is not None:

        def noting(tensor: Any) -> Any:
            places.append(backend.place(tensor))
            return helper(tensor)

        names[name] = noting
    try:
        yield places
    finally:
        if helper is not None:
            names[name] = helper


@contextlib.contextmanager
def fallbacks(backend: Backend) -> Iterator[list[str]]:
    """Gives, once it has ended, the operators that said they would run on the CPU.

    torch_npu's switch does not reach the kernels that fall back by themselves. They copy the result
    to the card, and warn once a process, through Python or on stderr. So each is then barred.
    """
    operators: list[str] = []
    with tempfile.TemporaryFile() as log, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        stderr = os.dup(2)
        os.dup2(log.fileno(), 2)
        try:
            yield operators
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)
            log.seek(0)
            said = [log.read(1 << 20).decode(errors="replace"), *(str(w.message) for w in caught)]
            notices = _NOTICE.findall("\n".join(said))
            operators += dict.fromkeys(_OPERATOR.findall("\n".join(notices)))
            for operator in operators:
                backend.bar(operator)


def _places(value: Any, backend: Backend) -> Iterator[str]:
    if backend.is_tensor(value):
        yield backend.place(value)
    elif isinstance(value, (list, tuple, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _places(item, backend)
