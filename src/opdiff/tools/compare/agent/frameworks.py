"""What the comparison needs of Paddle and of MindSpore."""

from __future__ import annotations

import functools
import importlib
import inspect
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np

from .source import Site, calling_site, is_users

_SITE = "_opdiff_site"


class Framework(ABC):
    forward: str
    children: str
    parameters: str

    def __init__(self, name: str) -> None:
        self.name, self.module = name, sys.modules[name]

    def is_tensor(self, value: Any) -> bool:
        return isinstance(value, self.module.Tensor)

    def walk(self, layer: Any, path: str = "") -> Iterator[tuple[str, Any]]:
        yield path, layer
        for name, child in getattr(layer, self.children).items():
            if child is not None:
                yield from self.walk(child, f"{path}.{name}" if path else name)

    def own_tensors(self, layer: Any) -> dict[str, Any]:
        held = {**getattr(layer, self.parameters), **getattr(layer, "_buffers", {})}
        return {name: tensor for name, tensor in held.items() if tensor is not None}

    def code_of(self, layer: Any) -> Any:
        return inspect.unwrap(getattr(type(layer), self.forward))

    def is_native(self, layer: Any) -> bool:
        """Its code is the framework's or the library's, and it is no mere container."""
        code = getattr(self.code_of(layer), "__code__", None)
        is_container = hasattr(type(layer), "__getitem__") and not hasattr(layer, "num_layers")
        return not (code and is_users(code.co_filename)) and not is_container

    def site_of(self, built: Any) -> Site:
        return Site(*vars(built).get(_SITE) or calling_site())

    def note_sites(self, *kinds: Any) -> None:
        def watched(original: Any, built: Any, *args: Any, **kwargs: Any) -> None:
            original(built, *args, **kwargs)
            vars(built)[_SITE] = tuple(calling_site(built))

        for kind in kinds:
            wrap(kind, "__init__", watched)

    def dtype_of(self, tensor: Any) -> str:
        return str(tensor.dtype).rpartition(".")[2].lower()

    def array(self, tensor: Any) -> Any:
        plain = self.detached(tensor)
        if self.dtype_of(plain) == "bfloat16":
            plain = plain.astype(self.module.float32)
        return self.as_numpy(plain)

    def standing_in(self, values: Any, tensor: Any) -> Any:
        """A new tensor with these values, through which the gradient reaches `tensor`."""
        given = self.tensor(values, tensor.dtype)
        can_pass = tuple(tensor.shape) == values.shape and "float" in self.dtype_of(tensor)
        if can_pass and self.is_tracked(tensor) and np.isfinite(self.array(tensor)).all():
            return given + (tensor - self.detached(tensor))
        return given

    @abstractmethod
    def as_numpy(self, tensor: Any) -> Any: ...

    @abstractmethod
    def tensor(self, values: Any, dtype: Any) -> Any: ...

    @abstractmethod
    def detached(self, tensor: Any) -> Any: ...

    @abstractmethod
    def is_tracked(self, tensor: Any) -> bool: ...

    @abstractmethod
    def assign(self, tensor: Any, values: Any) -> None: ...

    @abstractmethod
    def attach(self, watcher: Any) -> None:
        """Routes calls, backward passes and updates through `watcher`, and compiles none."""


def wrap(owner: Any, name: str, wrapper: Any) -> None:
    """`wrapper` takes the original first."""
    original = getattr(owner, name)

    @functools.wraps(original)
    def wrapped(*args: Any, **kwargs: Any) -> Any:
        return wrapper(original, *args, **kwargs)

    setattr(owner, name, wrapped)


class Paddle(Framework):
    forward, children, parameters = "forward", "_sub_layers", "_parameters"

    def as_numpy(self, tensor: Any) -> Any:
        return tensor.numpy()

    def tensor(self, values: Any, dtype: Any) -> Any:
        return self.module.to_tensor(values).astype(dtype)

    def detached(self, tensor: Any) -> Any:
        return tensor.detach()

    def is_tracked(self, tensor: Any) -> bool:
        return not tensor.stop_gradient and bool(self.module.is_grad_enabled())

    def assign(self, tensor: Any, values: Any) -> None:
        tensor.set_value(self.tensor(values, tensor.dtype))

    def attach(self, watcher: Any) -> None:
        paddle, wrapped = self.module, set()
        paddle.jit.enable_to_static(False)
        self.note_sites(paddle.nn.Layer, paddle.optimizer.lr.LRScheduler)

        def backward(original: Any, loss: Any, *args: Any, **kwargs: Any) -> None:
            watcher.before_backward(loss)
            original(loss, *args, **kwargs)
            watcher.after_backward({id(x): x.grad for x in watcher.parameters()})

        def step(original: Any, optimizer: Any, *args: Any, **kwargs: Any) -> Any:
            gradients = {id(x): x.grad for x in watcher.parameters()}
            run = functools.partial(original, optimizer, *args, **kwargs)
            rate, clips = optimizer._learning_rate, optimizer._grad_clip is not None
            schedule = rate if isinstance(rate, paddle.optimizer.lr.LRScheduler) else optimizer
            return watcher.step(optimizer, gradients, run, clips, (optimizer.get_lr(), schedule))

        # AdamW never calls its base's `__init__`.
        def build(kind: Any, *_: Any, **__: Any) -> Any:
            if kind not in wrapped:
                wrapped.add(kind)
                wrap(kind, "step", step)
                self.note_sites(kind)
            return object.__new__(kind)

        wrap(paddle.nn.Layer, "__call__", watcher.call)
        wrap(paddle.Tensor, "backward", backward)
        paddle.optimizer.Optimizer.__new__ = staticmethod(build)


class MindSpore(Framework):
    forward, children, parameters = "construct", "_cells", "_params"

    def as_numpy(self, tensor: Any) -> Any:
        return tensor.asnumpy()

    def tensor(self, values: Any, dtype: Any) -> Any:
        return self.module.Tensor(np.array(values, order="C"), dtype)

    def detached(self, tensor: Any) -> Any:
        return self.module.ops.stop_gradient(tensor) if self.is_tracked(tensor) else tensor

    def is_tracked(self, tensor: Any) -> bool:
        return self._is_differentiating and bool(getattr(tensor, "_requires_grad", True))

    def assign(self, tensor: Any, values: Any) -> None:
        given = self.tensor(values, tensor.dtype)
        is_parameter = isinstance(tensor, self.module.Parameter)
        (tensor.set_data if is_parameter else tensor.assign_value)(given)

    @property
    def _is_differentiating(self) -> bool:
        executor = sys.modules["mindspore.nn.cell"]._pynative_executor
        return bool(executor.requires_grad())

    def attach(self, watcher: Any) -> None:
        mindspore = self.module
        experimental = importlib.import_module("mindspore.experimental.optim")
        self.note_sites(mindspore.nn.Cell)

        def call(original: Any, cell: Any, *args: Any, **kwargs: Any) -> Any:
            if not isinstance(cell, (mindspore.nn.Optimizer, experimental.Optimizer)) or not args:
                return watcher.call(original, cell, *args, **kwargs)
            gradients = {id(x): gradient for x, gradient in zip(cell.parameters, args[0])}
            run = functools.partial(original, cell, *args, **kwargs)
            return watcher.step(cell, gradients, run, False, None)

        def differentiate(original: Any, *args: Any, **kwargs: Any) -> Any:
            given = inspect.signature(original).bind(*args, **kwargs).arguments
            function, weights = given.pop("fn"), given.get("weights")
            if weights is None or given.get("return_ids"):
                return original(function, **given)

            def forward(*inputs: Any, **keywords: Any) -> Any:
                result = function(*inputs, **keywords)
                watcher.before_backward(result[0] if isinstance(result, tuple) else result)
                return result

            def run(*inputs: Any, **keywords: Any) -> Any:
                result = differentiated(*inputs, **keywords)
                listed = list(weights) if isinstance(weights, (list, tuple)) else [weights]
                found = _gradients_in(result, original.__name__, given)
                found = found if isinstance(found, tuple) else (found,)
                watcher.after_backward({id(x): gradient for x, gradient in zip(listed, found)})
                return result

            differentiated = original(forward, **given)
            return run

        wrap(mindspore.nn.Cell, "__call__", call)
        for owner in (mindspore, mindspore.ops):
            for name in ("grad", "value_and_grad"):
                if hasattr(owner, name):
                    wrap(owner, name, differentiate)


def _gradients_in(result: Any, function: str, given: dict[str, Any]) -> Any:
    """The weights' part of what `grad` or `value_and_grad` returns."""
    if function == "value_and_grad":
        result = result[1]
    elif given.get("has_aux"):
        result = result[0]
    return result if given.get("grad_position", 0) is None else result[1]


FRAMEWORKS: dict[str, type[Framework]] = {"paddle": Paddle, "mindspore": MindSpore}
