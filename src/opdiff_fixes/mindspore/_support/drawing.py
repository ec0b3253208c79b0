"""Keeps the random draws of compiled code independent."""

from __future__ import annotations

from typing import TypeVar

_Function = TypeVar("_Function")


def draws(function: _Function) -> _Function:
    """Marks a function that draws, or calls one that does, as MindSpore marks its own.

    The compiler otherwise builds one graph for all callers. After `set_seed`, that graph has one
    seed, so every dropout in a model would drop the same elements.
    """
    function.__dict__["__function_forbid_reuse__"] = True
    return function
