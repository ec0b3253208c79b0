"""Modules that hold modules or parameters."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Iterable, Mapping
from typing import Any

import paddle
from paddle import Tensor

from ..._shared import containers
from ._module import Module, Parameter


class ModuleList(containers.ModuleList, Module, paddle.nn.LayerList):
    pass


class ModuleDict(containers.ModuleDict, Module, paddle.nn.LayerDict):
    pass


class Sequential(containers.Sequential, Module, paddle.nn.Sequential):
    pass


class ParameterDict(Module, paddle.nn.ParameterDict):
    def __setitem__(self, key: str, value: Tensor) -> None:
        self.add_parameter(key, value if isinstance(value, Parameter) else Parameter(value))

    def __delitem__(self, key: str) -> None:
        del self._parameters[key]

    def __contains__(self, key: str) -> bool:
        return key in self._parameters

    def update(self, parameters: Any) -> None:
        if isinstance(parameters, (OrderedDict, ParameterDict)):
            parameters = parameters.items()
        elif isinstance(parameters, Mapping):
            # torch sorts the keys of a plain dict.
            parameters = [(key, parameters[key]) for key in sorted(parameters)]
        for key, value in parameters:
            self[key] = value

    def get(self, key: str, default: Any = None) -> Any:
        return self._parameters.get(key, default)

    def pop(self, key: str) -> Tensor:
        return self._parameters.pop(key)

    def clear(self) -> None:
        self._parameters.clear()

    def keys(self) -> Iterable[str]:
        return list(self._parameters)

    def values(self) -> Iterable[Tensor]:
        return [self[key] for key in self]

    def items(self) -> Iterable[tuple[str, Tensor]]:
        return [(key, self[key]) for key in self]
