"""What a worker must know of each framework: its devices, and how its tensors reach numpy."""

from __future__ import annotations

import contextlib
import importlib
import importlib.util
from typing import Any

import numpy as np


def dtype_name(dtype: Any) -> str:
    return str(dtype).rpartition(".")[2].lower()


class Backend:
    name: str

    def __init__(self) -> None:
        self.module: Any = importlib.import_module(self.name)

    def accelerators(self) -> list[str]:
        raise NotImplementedError

    def is_tensor(self, value: Any) -> bool:
        return isinstance(value, self.module.Tensor)

    def to_numpy(self, tensor: Any, dtype: str) -> Any:
        raise NotImplementedError

    def warm_up(self) -> None:
        """Pay for first-call work now, outside any time limit. Zeros leave memory as it was."""
        self.module.zeros((2,)) + 0


class Torch(Backend):
    name = "torch"

    def accelerators(self) -> list[str]:
        found = ["cuda"] if self.module.cuda.is_available() else []
        if importlib.util.find_spec("torch_npu"):
            importlib.import_module("torch_npu")
            found += ["ascend"] if self.module.npu.is_available() else []
        return found

    def to_numpy(self, tensor: Any, dtype: str) -> Any:
        if dtype == "complex32":
            tensor = tensor.to(self.module.complex64)
        return (tensor.float() if dtype == "bfloat16" else tensor).numpy(force=True)


class MindSpore(Backend):
    name = "mindspore"

    def accelerators(self) -> list[str]:
        context = self.module.device_context
        kinds = {"cuda": context.gpu, "ascend": context.ascend}
        return [name for name, kind in kinds.items() if kind.is_available()]

    def is_tensor(self, value: Any) -> bool:
        # A few kernels return the native base class.
        return super().is_tensor(value) or type(value).__name__ == "TensorPy"

    def to_numpy(self, tensor: Any, dtype: str) -> Any:
        return (tensor.astype(self.module.float32) if dtype == "bfloat16" else tensor).asnumpy()

    def warm_up(self) -> None:
        tensor = self.module.Tensor(np.zeros((2, 2), "float32"))
        # Under numpy 2 the first transpose or reshape of a process raises for no reason.
        with contextlib.suppress(SystemError):
            tensor.transpose(1, 0).reshape(4)
        (tensor + 0).asnumpy()


class Paddle(Backend):
    name = "paddle"

    def accelerators(self) -> list[str]:
        device = self.module.device
        found = ["cuda"] if device.is_compiled_with_cuda() and device.cuda.device_count() else []
        custom = device.get_available_custom_device() or []
        return found + (["ascend"] if any(name.startswith("npu") for name in custom) else [])

    def to_numpy(self, tensor: Any, dtype: str) -> Any:
        # Paddle would export bfloat16 as its uint16 bits.
        return (tensor.astype("float32") if dtype == "bfloat16" else tensor).numpy()


BACKENDS: dict[str, type[Backend]] = {"torch": Torch, "mindspore": MindSpore, "paddle": Paddle}
