"""The tensors inside a call's arguments or result."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

IsTensor = Callable[[Any], bool]
_LONGEST = 256
"""A longer list is data, and no list of tensors."""


def tensors_in(value: Any, is_tensor: IsTensor, key: str = "") -> Iterator[tuple[str, Any]]:
    """In order, each with the last keyword on the way to it."""
    if is_tensor(value):
        yield key, value
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from tensors_in(item, is_tensor, str(name))
    elif isinstance(value, (list, tuple)) and len(value) <= _LONGEST:
        for item in value:
            yield from tensors_in(item, is_tensor, key)


def replaced(value: Any, others: dict[int, Any]) -> Any:
    """With other tensors for those of these ids. A container without any stays the same object."""
    if id(value) in others:
        return others[id(value)]
    if isinstance(value, dict):
        items = {key: replaced(item, others) for key, item in value.items()}
        changed = {key: item for key, item in items.items() if item is not value[key]}
        if type(value) is dict:
            return items if changed else value
        # Such as a model's output class, which cannot be built from its items.
        for key, item in changed.items():
            value[key] = item
    elif isinstance(value, (list, tuple)) and len(value) <= _LONGEST:
        parts = [replaced(item, others) for item in value]
        if any(new is not old for new, old in zip(parts, value)):
            return type(value)(*parts) if hasattr(value, "_fields") else type(value)(parts)
    return value
