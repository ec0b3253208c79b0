"""Modules that hold modules."""

from __future__ import annotations

from typing import Any

from mindspore import nn

from ..._shared import containers
from ._module import Module


class ModuleList(containers.ModuleList, Module, nn.CellList):
    pass


class ModuleDict(containers.ModuleDict, Module, nn.CellDict):
    pass


class Sequential(containers.Sequential, Module):
    def construct(self, input: Any) -> Any:
        for module in self._cells.values():
            input = module(input)
        return input
