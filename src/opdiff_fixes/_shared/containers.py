"""torch's containers of modules, for a base class that has `_modules` and `add_module`."""

from __future__ import annotations

import operator
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any


def walk(
    module: Any, children: str, memo: set[Any] | None, prefix: str, remove_duplicate: bool
) -> Iterator[tuple[str, Any]]:
    """`named_modules`, over layers that keep their children in the attribute `children`."""
    memo = set() if memo is None else memo
    if module in memo:
        return
    if remove_duplicate:
        memo.add(module)
    yield prefix, module
    for name, child in getattr(module, children).items():
        if child is not None:
            yield from walk(child, children, memo, dotted(prefix, name), remove_duplicate)


def dotted(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix else name


def check_child_name(module: Any, name: str) -> None:
    if not isinstance(name, str):
        raise TypeError(f"a module's name must be a string, not {type(name).__name__}")
    if not name or "." in name:
        raise KeyError(f"a module's name must not be empty or contain a dot: {name!r}")
    if hasattr(module, name) and name not in module._modules:
        raise KeyError(f"the attribute {name!r} already exists")


class _Container:
    _modules: dict[str, Any]
    add_module: Any

    def __len__(self) -> int:
        return len(self._modules)

    def __bool__(self) -> bool:
        return bool(self._modules)

    def pop(self: Any, key: Any) -> Any:
        found = self[key]
        del self[key]
        return found


class _Numbered(_Container):
    def __iter__(self) -> Iterator[Any]:
        return iter(self._modules.values())

    def __setitem__(self, idx: int, module: Any) -> None:
        self.add_module(list(self._modules)[idx], module)

    def __delitem__(self, idx: int | slice) -> None:
        kept = list(self)
        del kept[idx]
        self._renumber(kept)

    def __iadd__(self, modules: Iterable[Any]) -> Any:
        return self.extend(modules)

    def append(self, module: Any) -> Any:
        self.add_module(str(len(self)), module)
        return self

    def extend(self, modules: Iterable[Any]) -> Any:
        for module in list(modules):
            self.append(module)
        return self

    def _inserted(self, index: int, module: Any) -> None:
        if not -len(self) <= index <= len(self):
            raise IndexError(f"index {index} is out of range")
        modules = list(self)
        modules.insert(index, module)
        self._renumber(modules)

    def _renumber(self, modules: list[Any]) -> None:
        self._modules.clear()
        self.extend(modules)

    def _lending(self, named: Iterable[tuple[Any, Any]]) -> Any:
        """Without `add_module`, which on MindSpore would rename the modules' parameters."""
        other = type(self)()
        other._modules.update((str(name), module) for name, module in named)
        return other

    def __add__(self, other: Iterable[Any]) -> Any:
        return self._lending(enumerate([*self, *other]))


class ModuleList(_Numbered):
    def __init__(self, modules: Iterable[Any] | None = None) -> None:
        super().__init__()
        if modules is not None:
            self.extend(modules)

    def __getitem__(self, idx: int | slice) -> Any:
        if isinstance(idx, slice):
            return self._lending(enumerate(list(self)[idx]))
        return self._modules[str(range(len(self))[idx])]

    def insert(self, index: int, module: Any) -> None:
        self._inserted(index, module)


class Sequential(_Numbered):
    def __init__(self, *args: Any) -> None:
        super().__init__()
        if len(args) == 1 and isinstance(args[0], OrderedDict):
            for name, module in args[0].items():
                self.add_module(name, module)
        else:
            self.extend(args)

    def __getitem__(self, idx: int | slice) -> Any:
        if isinstance(idx, slice):
            return self._lending(list(self._modules.items())[idx])
        return list(self)[operator.index(idx)]

    def insert(self, index: int, module: Any) -> Any:
        self._inserted(index, module)
        return self


class ModuleDict(_Container):
    def __init__(self, modules: Any = None) -> None:
        super().__init__()
        if modules is not None:
            self.update(modules)

    def __getitem__(self, key: str) -> Any:
        return self._modules[key]

    def __setitem__(self, key: str, module: Any) -> None:
        self.add_module(key, module)

    def __delitem__(self, key: str) -> None:
        del self._modules[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._modules)

    def __contains__(self, key: str) -> bool:
        return key in self._modules

    def clear(self) -> None:
        self._modules.clear()

    def keys(self) -> Iterable[str]:
        return self._modules.keys()

    def values(self) -> Iterable[Any]:
        return self._modules.values()

    def items(self) -> Iterable[tuple[str, Any]]:
        return self._modules.items()

    def update(self, modules: Any) -> None:
        is_mapping = isinstance(modules, (Mapping, ModuleDict))
        for key, module in modules.items() if is_mapping else modules:
            self[key] = module
