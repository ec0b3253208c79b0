"""The base class of models, and their parameters."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import mindspore
from mindspore import Tensor
from mindspore.nn import Cell

from ..._shared import containers


class _AnyParameter(type):
    def __instancecheck__(cls, instance: Any) -> bool:
        return isinstance(instance, mindspore.Parameter)


class Parameter(metaclass=_AnyParameter):
    """Makes a `mindspore.Parameter`, whose own second argument is a name."""

    def __new__(cls, data: Tensor | None = None, requires_grad: bool = True) -> Any:
        data = Tensor([], mindspore.float32) if data is None else data
        if requires_grad and not (data.is_floating_point() or data.is_complex()):
            raise RuntimeError("only a floating-point or complex parameter can require gradients")
        # A copy, where torch shares the data: MindSpore cannot update a view in place.
        return mindspore.Parameter(data, requires_grad=requires_grad)


def _set_mode(cell: Cell, mode: bool) -> None:
    """`set_train` sets the flags of all descendants, and calls none of their overrides."""
    cell.phase = "train" if mode else "predict"
    cell.add_flags(training=mode)
    for child in cell.cells():
        if type(child).set_train is not Cell.set_train:
            child.set_train(mode)
        elif hasattr(type(child), "train"):
            child.train(mode)
        else:
            _set_mode(child, mode)


class Module(Cell):
    """A subclass defines `forward` or `construct`, and gets the other as an alias."""

    _path = ""
    """What the names of its parameters start with."""

    def __init__(self) -> None:
        super().__init__()
        self.add_flags(training=True)

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        # An alias, since the compiler reads the source and the signature of `construct`.
        names = {"forward", "construct"}
        nearest = next(vars(base) for base in cls.__mro__ if names & vars(base).keys())
        for lacking in names - nearest.keys():
            (defined,) = names - {lacking}
            setattr(cls, lacking, nearest[defined])

    def __setattr__(self, name: str, value: Any) -> None:
        if isinstance(value, mindspore.Parameter):
            for kind in ("_cells", "_buffers"):
                self.__dict__.get(kind, {}).pop(name, None)
        elif isinstance(value, Tensor) and name in self.__dict__.get("_buffers", ()):
            self.register_buffer(name, value, name not in self._non_persistent_buffers_set)
            return
        elif name == "forward":
            super().__setattr__("construct", value)
        super().__setattr__(name, value)

    @property
    def _modules(self) -> dict[str, Cell | None]:
        return self._cells  # type: ignore[no-any-return]

    def update_parameters_name(self, prefix: str = "", recurse: bool = True) -> None:
        super().update_parameters_name(prefix, recurse)
        for path, cell in self.named_modules() if recurse else [("", self)]:
            if isinstance(cell, Module):
                cell._path = f"{prefix}{path}." if path else prefix

    def add_module(self, name: str, module: Cell | None) -> None:
        containers.check_child_name(self, name)
        self.insert_child_to_cell(name, module)
        if module is not None:
            # The compiler and the checkpoints tell parameters apart by their names.
            module.update_parameters_name(f"{self._path}{name}.")

    register_module = add_module

    def register_parameter(self, name: str, param: mindspore.Parameter | None) -> None:
        if self.__dict__.get(name, True) is None:
            del self.__dict__[name]
        self.insert_param_to_cell(name, param)
        if param is None:
            # `save_checkpoint` fails on a parameter that is None.
            del self._params[name]
            self.__dict__[name] = None

    def named_modules(
        self, memo: set[Cell] | None = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Cell]]:
        return containers.walk(self, "_cells", memo, prefix, remove_duplicate)

    def modules(self) -> Iterator[Cell]:
        return (module for _, module in self.named_modules())

    def named_children(self) -> Iterator[tuple[str, Cell]]:
        yield from self.name_cells().items()

    def children(self) -> Iterator[Cell]:
        yield from self.cells()

    def named_parameters(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, mindspore.Parameter]]:
        if recurse:
            # A child that is added late may repeat a name, which only an eager call would mend.
            self.check_names_and_refresh_name()
        cells = self.named_modules(None, prefix, remove_duplicate) if recurse else [(prefix, self)]
        seen = set()
        for path, cell in cells:
            for name, parameter in cell._params.items():
                if parameter is not None and id(parameter) not in seen:
                    if remove_duplicate:
                        seen.add(id(parameter))
                    yield containers.dotted(path, name), parameter

    def parameters(self, recurse: bool = True) -> Iterator[mindspore.Parameter]:
        return (parameter for _, parameter in self.named_parameters(recurse=recurse))

    def get_submodule(self, target: str) -> Cell:
        return self.get_sub_cell(target)

    def train(self, mode: bool = True) -> Module:
        if not isinstance(mode, bool):
            raise ValueError("mode must be a bool")
        _set_mode(self, mode)
        return self

    def eval(self) -> Module:
        return self.train(False)

    def set_train(self, mode: bool = True) -> Module:
        self.train(mode)
        return self

    def requires_grad_(self, requires_grad: bool = True) -> Module:
        for parameter in self.parameters():
            parameter.requires_grad = requires_grad
        return self

    def extra_repr(self) -> str:
        return ""

    def extend_repr(self) -> str:
        return self.extra_repr()
