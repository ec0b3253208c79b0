"""torch's tensors and a model's outline, as a recording holds them."""

from __future__ import annotations

import weakref
from pathlib import Path
from typing import Any

import torch

from .store import Ref, Writer

_LARGE = 1 << 16
"""Elements. A larger tensor is stored again only when it has changed."""
_MOST_OPTIONAL = 64 << 20
"""Bytes, of a value that only helps to find a line."""


def is_tensor(value: Any) -> bool:
    return isinstance(value, torch.Tensor) and value.layout == torch.strided and not value.is_nested


class Keeper:
    def __init__(self, folder: Path, most_bytes: int) -> None:
        self._writer = Writer(folder, most_bytes)
        self._most_bytes = most_bytes
        self._kept: dict[int, tuple[Any, bytes, Ref]] = {}
        self.has_refused = False

    @property
    def room(self) -> int:
        return self._writer.room

    def tensor(self, tensor: Any, is_optional: bool = False) -> Ref:
        is_tight = self.room < self._most_bytes / 4
        if is_optional and (tensor.nbytes > _MOST_OPTIONAL or is_tight):
            return None
        plain = tensor.detach()
        values = (plain.float() if plain.dtype == torch.bfloat16 else plain).numpy(force=True)
        # A write through `.data` leaves the version as it is.
        version = 0 if tensor.is_inference() else tensor._version
        mark = b"%d" % version + values.flat[:: values.size // 1021 + 1].tobytes()
        owner, earlier, ref = self._kept.get(id(tensor), (lambda: None, b"", None))
        if owner() is not tensor or earlier != mark:
            ref = self._writer.add(values, str(tensor.dtype).rpartition(".")[2])
            self.has_refused |= ref is None
            if values.size > _LARGE:
                self._kept[id(tensor)] = weakref.ref(tensor), mark, ref
        return ref

    def state(self, module: Any) -> dict[str, Ref] | None:
        """None if it does not fit."""
        held = {**dict(module.named_parameters()), **dict(module.named_buffers())}
        state = {name: self.tensor(tensor) for name, tensor in held.items() if is_tensor(tensor)}
        return state if all(state.values()) else None

    def close(self) -> int:
        """The bytes written."""
        self._writer.close()
        return self._most_bytes - self.room


def outline_of(model: Any, keeper: Keeper) -> dict[str, Any]:
    """By path. A tied tensor has the name under which the recording holds it."""
    first = {id(x): name for name, x in (*model.named_buffers(), *model.named_parameters())}
    return {
        path: {
            "kind": type(module).__name__,
            "tensors": {
                name: {"name": first[id(x)], "shape": list(x.shape), "is_parameter": is_parameter}
                for is_parameter, held in ((True, module._parameters), (False, module._buffers))
                for name, x in held.items()
                if x is not None
            },
            "settings": {
                name: keeper.tensor(x, is_optional=True) if is_tensor(x) else x
                for name, x in {**vars(module), **module._buffers}.items()
                if is_tensor(x) or type(x) in (int, float, bool)
            },
        }
        for path, module in model.named_modules(remove_duplicate=False)
    }
