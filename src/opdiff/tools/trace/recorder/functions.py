"""Records functions, methods and operators."""

from __future__ import annotations

import contextlib
import inspect
import os
import re
import threading
from collections.abc import Iterator
from typing import Any

import torch
from torch.overrides import TorchFunctionMode, _get_current_function_mode, resolve_name

from .journal import Journal
from .sites import Site, caller
from .values import tensors_in

_BOOKKEEPING = re.compile(
    r"__(get|set|len|iter|hash|repr|format|bool|int|float|index|array|deepcopy|reduce_ex)__"
    r"|size|dim|ndimension|numel|stride|element_size|is_\w+|item|tolist|numpy|data_ptr|\w*storage"
    r"|backward|grad|detach_?|contiguous|cpu|cuda|pin_memory|requires_grad_|register_hook|device"
    r"|_(?!_)\w+"
)
"""They compute nothing that a port could get wrong without an error."""
_OPERATORS = {
    "div": "truediv",
    "remainder": "mod",
    "floor_divide": "floordiv",
    "bitwise_not": "invert",
    "rdiv": "rtruediv",
    "idiv": "itruediv",
}
_PLACEMENT = (
    "device",
    "requires_grad",
    "pin_memory",
    "memory_format",
    "non_blocking",
    "layout",
    "generator",
    "_stacklevel",
)


class Functions(TorchFunctionMode):
    def __init__(self, journal: Journal, functions: dict[str, Any]) -> None:
        """Of the names that one function has, the first counts."""
        super().__init__()
        self._journal = journal
        self._known = functions
        self._apis = {id(function): api for api, function in reversed(functions.items())}
        self._home = (os.getpid(), threading.get_ident())
        self._is_paused = False

    @property
    def is_at_home(self) -> bool:
        """Not in a DataLoader's worker, nor in another thread."""
        return self._home == (os.getpid(), threading.get_ident())

    @property
    def is_recording(self) -> bool:
        return self.is_at_home and not self._is_paused

    @contextlib.contextmanager
    def paused(self, whole: bool = True) -> Iterator[None]:
        """torch avoids its fused kernels under a mode, so the mode is taken off meanwhile.

        Unless `whole`, layers are still recorded.
        """
        is_on_top, was_paused = _get_current_function_mode() is self, self._is_paused
        if is_on_top:
            self.__exit__(None, None, None)
        self._is_paused = was_paused or whole
        try:
            yield
        finally:
            self._is_paused = was_paused
            if is_on_top:
                self.__enter__()

    def __torch_function__(
        self, function: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        kwargs, name = kwargs or {}, getattr(function, "__name__", "")
        if not self.is_recording or _BOOKKEEPING.fullmatch(name):
            return function(*args, **kwargs)
        site, is_internal, is_operator, stores_item = caller()
        api = _operator(name) if is_operator else self._apis.get(id(function))
        if is_internal:
            return function(*args, **kwargs)
        if api not in self._known:
            api = api or resolve_name(function) or f"torch.{name}"
            self._journal.count(site, api)
            self._journal.skip(site, api, "opdiff has no case that can replay it")
            return function(*args, **kwargs)
        with self.paused():
            arguments = {
                **{str(at): value for at, value in enumerate(args)},
                **given_keywords(function, kwargs, site),
            }
            end = self._journal.begin(
                site, api, arguments, {}, trains=is_trained(arguments), stores_item=stores_item
            )
            result = function(*args, **kwargs)
            end(result)
        return result


def is_trained(arguments: Any) -> bool:
    tensors = tensors_in(arguments)
    return bool(torch.is_grad_enabled()) and any(
        getattr(x, "requires_grad", False) for x in tensors
    )


def without_placement(keywords: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in keywords.items() if name not in _PLACEMENT}


def _operator(name: str) -> str:
    """`x + y` arrives as `add`, but a port keeps the operator, which may behave otherwise."""
    is_in_place = name.endswith("_") and not name.endswith("__")
    bare = name.strip("_")
    return (
        f"torch.Tensor.__{'i' * is_in_place}{_OPERATORS.get(bare, bare.removeprefix('bitwise_'))}__"
    )


def given_keywords(function: Any, keywords: dict[str, Any], site: Site) -> dict[str, Any]:
    """torch's Python functions pass on every default, and a default that differs is a trap."""
    keywords = without_placement(keywords)
    # `x ** 2` arrives as a Python wrapper of a native method, which has no signature.
    if not inspect.isfunction(inspect.unwrap(function)):
        return keywords
    defaults = {n: p.default for n, p in inspect.signature(function).parameters.items()}
    statement = site.statement()

    def is_default(name: str, value: Any) -> bool:
        default = defaults.get(name, inspect.Parameter.empty)
        is_same = type(value) is type(default) and value == default
        return is_same and not re.search(rf"\b{name} ?=[^=]", statement)

    return {name: value for name, value in keywords.items() if not is_default(name, value)}
