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
_NOTICE = re.compile(r"operator '([\w:.]+)'[^']*? will fall back to run on the CPU")


def place_of(result: Any, backend: Backend) -> str:
    """One tensor on a card is enough: lengths and step counts rightly stay on the host."""
    places = {backend.place(tensor) for tensor in _tensors(result, backend)}
    return next((place for place in ("cuda", "ascend", "cpu") if place in places), UNVERIFIED)


@contextlib.contextmanager
def fallbacks(backend: Backend) -> Iterator[list[str]]:
    """Gives, once it has ended, the operators that said they would run on the CPU.

    torch_npu cannot be told not to fall back, and copies the result to the card. It only warns,
    through Python or on stderr, and only once for each operator. So the operator is then barred.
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
            operators += dict.fromkeys(_NOTICE.findall("\n".join(said)))
            for operator in operators:
                backend.bar(operator)


def _tensors(value: Any, backend: Backend) -> Iterator[Any]:
    if backend.is_tensor(value):
        yield value
    elif isinstance(value, (list, tuple, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _tensors(item, backend)
