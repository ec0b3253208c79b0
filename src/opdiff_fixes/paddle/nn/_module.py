"""The base class of models."""

from __future__ import annotations

import warnings
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from typing import Any

import paddle
from paddle import Tensor
from paddle.nn import Layer

from ..._shared import containers
from .._support import checkpoints

Parameter = paddle.nn.Parameter


class _Listing(list):  # type: ignore[type-arg]
    """A list, which Paddle's own code reads more than once, that also answers `next`."""

    def __next__(self) -> Any:
        if not self:
            raise StopIteration
        return self.pop(0)


def _set_mode(layer: Layer, mode: bool) -> None:
    """Paddle's `train` sets the flags of all descendants, and calls none of their overrides."""
    layer.training = mode
    for child in layer.children():
        if type(child).train is Layer.train:
            _set_mode(child, mode)
        else:
            child.train(mode)


class Module(Layer):
    """Its state has torch's names and layout throughout.

    So in `state_dict`, `load_state_dict` and `set_state_dict`, the weight of a `paddle.nn.Linear`
    child is [out, in], and Paddle's BatchNorm has `running_mean` and `running_var`.
    """

    def __setattr__(self, name: str, value: Any) -> None:
        # Paddle would make a buffer of any tensor.
        if type(value) is Tensor and not any(
            name in self.__dict__.get(kind, ())
            for kind in ("_parameters", "_buffers", "_sub_layers")
        ):
            object.__setattr__(self, name, value)
        else:
            super().__setattr__(name, value)

    def add_module(self, name: str, module: Layer | None) -> None:
        containers.check_child_name(self, name)
        if module is not None and not isinstance(module, Layer):
            raise TypeError(f"{type(module).__name__} is not a Layer")
        self.add_sublayer(name, module)

    register_module = add_module

    def register_buffer(
        self, name: str, tensor: Tensor | None, persistent: bool = True, *, persistable: bool = True
    ) -> None:
        # Paddle refuses a parameter here.
        is_parameter = isinstance(tensor, Parameter)
        super().register_buffer(name, None if is_parameter else tensor, persistent and persistable)
        self._buffers[name] = tensor

    def parameters(self, recurse: bool = True, *, include_sublayers: bool = True) -> _Listing:
        return _Listing(super().parameters(recurse and include_sublayers))

    def buffers(self, recurse: bool = True, *, include_sublayers: bool = True) -> _Listing:
        return _Listing(super().buffers(recurse and include_sublayers))

    def named_modules(
        self, memo: set[Layer] | None = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Layer]]:
        return containers.walk(self, "_sub_layers", memo, prefix, remove_duplicate)

    def train(self, mode: bool = True) -> Module:
        if not isinstance(mode, bool):
            raise ValueError("mode must be a bool")
        if mode and paddle.in_dynamic_mode():
            # Any native layer's `eval` turns off the gradients of all compiled functions.
            paddle.base.framework._dygraph_tracer().train_mode()
        _set_mode(self, mode)
        return self

    def eval(self) -> Module:
        return self.train(False)

    def state_dict(
        self,
        destination: dict[str, Any] | None = None,
        prefix: str = "",
        keep_vars: bool = False,
        **native: Any,
    ) -> dict[str, Any]:
        if native:
            # Paddle's own tools ask with its keywords, and need the parameters themselves.
            return super().state_dict(destination, **native)  # type: ignore[no-any-return]
        state = OrderedDict() if destination is None else destination
        state.update((prefix + key, x) for key, x in checkpoints.saved(self, keep_vars).items())
        return state

    def to_static_state_dict(self, *args: Any, **options: Any) -> dict[str, Any]:
        """`paddle.jit.save` needs the plain tensors too."""
        state: dict[str, Any] = super().to_static_state_dict(*args, **options)
        for path, layer in self.named_modules():
            plain = {name: x for name, x in vars(layer).items() if type(x) is Tensor}
            state.update({containers.dotted(path, name): x for name, x in plain.items()})
        return state

    def load_state_dict(
        self, state_dict: Mapping[str, Any], strict: bool = True, assign: bool = False
    ) -> checkpoints.IncompatibleKeys:
        return checkpoints.load(self, state_dict, strict, assign)

    def set_state_dict(
        self, state_dict: Mapping[str, Any], use_structured_name: bool = True
    ) -> Any:
        if not use_structured_name:
            return super().set_state_dict(state_dict, False)
        found = self.load_state_dict(state_dict, strict=False)
        if found.missing_keys:
            warnings.warn(f"not loaded: {', '.join(found.missing_keys)}", stacklevel=2)
        return found

    set_dict = load_dict = set_state_dict

    def to(
        self, device: Any = None, dtype: Any = None, non_blocking: bool = False, **native: Any
    ) -> Module:
        if isinstance(device, Tensor):
            device, dtype = device.place, device.dtype
        elif isinstance(device, paddle.dtype):
            device, dtype = None, device
        if device is not None:
            super().to(device, non_blocking=non_blocking, **native)
        if dtype is not None:
            # Paddle's `to` casts integer buffers too.
            self._to_impl(dtype=dtype, floating_only=True)
        return self

    def half(self) -> Module:
        return self.to(paddle.float16)

    def bfloat16(self) -> Module:
        return self.to(paddle.bfloat16)

    def float(self) -> Module:
        return self.to(paddle.float32)

    def double(self) -> Module:
        return self.to(paddle.float64)

    def clear_gradients(self, set_to_zero: bool = False) -> None:
        self.zero_grad(not set_to_zero)
