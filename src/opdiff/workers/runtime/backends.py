"""What a worker must know of each framework: its devices, and how its tensors reach numpy."""

from __future__ import annotations

import contextlib
import ctypes
import importlib
import importlib.util
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

_PLACES = {"cpu": "cpu", "cuda": "cuda", "gpu": "cuda", "npu": "ascend", "ascend": "ascend"}
_CPU_LIBRARY = "libmindspore_cpu.so"
_GET_POOL = "_ZN9mindspore6kernel26GetActorMgrInnerThreadPoolEv"
_SPIN_LEAST = "_ZN9mindspore10ThreadPool20SetSpinCountMinValueEv"
"""What MindSpore itself calls after a graph has run. A build without these names is only slower."""


class FellBack(Exception):
    """The card has no kernel for an operator."""


def dtype_name(dtype: Any) -> str:
    return str(dtype).rpartition(".")[2].lower()


def device_name(place: Any) -> str:
    """Ours for `cuda:0`, `Ascend:1` or `Place(npu:0)`; "" if it is none that we know."""
    words = re.findall("[a-z]+", str(place).lower())
    return "cpu" if "pinned" in words else next((_PLACES[w] for w in words if w in _PLACES), "")


class Backend:
    name: str

    def __init__(self) -> None:
        self.module: Any = importlib.import_module(self.name)

    def commit(self) -> str:
        """Nightly builds may share one version number."""
        raise NotImplementedError

    def accelerators(self) -> dict[str, int]:
        """How many cards of each kind."""
        raise NotImplementedError

    def about(self, device: str) -> dict[str, Callable[[], Any]]:
        """Ways to ask for the card's name and the toolkit's versions. Any may raise."""
        raise NotImplementedError

    def card_memory(self, device: str) -> int:
        raise NotImplementedError

    def widened(self) -> Any:
        """A tensor that was cast to float64."""
        return self.module.zeros((2,)).astype(self.module.float64)

    def place(self, tensor: Any) -> str:
        return device_name(getattr(tensor, "device", ""))

    def bar(self, operator: str) -> None:
        """Make an operator that fell back to the CPU raise from now on."""
        raise NotImplementedError(f"{self.name} ran {operator} on the CPU")

    def is_tensor(self, value: Any) -> bool:
        return isinstance(value, self.module.Tensor)

    def to_numpy(self, tensor: Any, dtype: str) -> Any:
        raise NotImplementedError

    def warm_up(self) -> None:
        """Pay for first-call work now, outside any time limit. Zeros leave memory as it was."""
        self.module.zeros((2,)) + 0


class Torch(Backend):
    name = "torch"

    def __init__(self) -> None:
        super().__init__()
        self._libraries: list[Any] = []

    def commit(self) -> str:
        return str(self.module.version.git_version)

    def accelerators(self) -> dict[str, int]:
        found = {"cuda": self.module.cuda.device_count() * self.module.cuda.is_available()}
        if importlib.util.find_spec("torch_npu"):
            importlib.import_module("torch_npu")
            found["ascend"] = self.module.npu.device_count() * self.module.npu.is_available()
        return found

    def about(self, device: str) -> dict[str, Callable[[], Any]]:
        torch = self.module
        if device == "ascend":
            return {
                "card": lambda: torch.npu.get_device_name(0),
                "torch_npu": lambda: importlib.import_module("torch_npu").__version__,
            }
        return {
            "card": lambda: torch.cuda.get_device_name(0),
            "CUDA": lambda: torch.version.cuda,
            "cuDNN": lambda: torch.backends.cudnn.version(),
        }

    def card_memory(self, device: str) -> int:
        return int((self.module.npu if device == "ascend" else self.module.cuda).mem_get_info()[1])

    def widened(self) -> Any:
        return self.module.zeros(2).double()

    def bar(self, operator: str) -> None:
        def refuse(*arguments: Any, **options: Any) -> None:
            raise FellBack(f"{operator} would fall back to the CPU")

        namespace, _, name = operator.partition("::")
        # A kernel stays registered only as long as its library lives.
        self._libraries.append(self.module.library.Library(namespace, "IMPL"))
        self._libraries[-1].impl(name, refuse, "PrivateUse1")

    def to_numpy(self, tensor: Any, dtype: str) -> Any:
        if dtype == "complex32":
            tensor = tensor.to(self.module.complex64)
        return (tensor.float() if dtype == "bfloat16" else tensor).numpy(force=True)


class MindSpore(Backend):
    name = "mindspore"

    def commit(self) -> str:
        text = Path(self.module.__file__).with_name(".commit_id").read_text()
        return str(re.findall(r"\[sha1\]:(\w+)", text)[0])

    def accelerators(self) -> dict[str, int]:
        if context := getattr(self.module, "device_context", None):
            kinds = {"cuda": context.gpu, "ascend": context.ascend}
            return {
                name: kind.device_count() for name, kind in kinds.items() if kind.is_available()
            }
        # Early releases cannot count cards, but start on the best device that they find.
        return {device_name(self.module.get_context("device_target")): 1}

    def about(self, device: str) -> dict[str, Callable[[], Any]]:
        return {"card": lambda: self.module.hal.get_device_name(0)}

    def card_memory(self, device: str) -> int:
        return int(self.module.hal.get_device_properties(0).total_memory)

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
        if self.module.get_context("device_target") == "CPU":
            self._let_threads_sleep()

    def _let_threads_sleep(self) -> None:
        """An idle thread spins for 0.3 s each time, a seventh of a check. No option stops that."""
        with contextlib.suppress(OSError, AttributeError):
            native = ctypes.CDLL(str(Path(self.module.__file__).with_name("lib") / _CPU_LIBRARY))
            get_pool = native[_GET_POOL]
            get_pool.restype = ctypes.c_void_p
            if pool := get_pool():
                native[_SPIN_LEAST](ctypes.c_void_p(pool))


class Paddle(Backend):
    name = "paddle"

    def commit(self) -> str:
        return str(self.module.version.commit)

    def accelerators(self) -> dict[str, int]:
        device = self.module.device
        custom = device.get_available_custom_device() or []
        return {
            "cuda": device.cuda.device_count() if device.is_compiled_with_cuda() else 0,
            "ascend": sum(name.startswith("npu") for name in custom),
        }

    def about(self, device: str) -> dict[str, Callable[[], Any]]:
        paddle = self.module
        if device == "ascend":
            metadata = importlib.import_module("importlib.metadata")
            return {"paddle-custom-npu": lambda: metadata.version("paddle-custom-npu")}
        return {
            "card": lambda: paddle.device.cuda.get_device_name(0),
            "CUDA": paddle.version.cuda,
            "cuDNN": paddle.version.cudnn,
        }

    def card_memory(self, device: str) -> int:
        return int(self.module.device.cuda.get_device_properties(0).total_memory)

    def place(self, tensor: Any) -> str:
        return device_name(tensor.place)

    def to_numpy(self, tensor: Any, dtype: str) -> Any:
        # Paddle would export bfloat16 as its uint16 bits.
        return (tensor.astype("float32") if dtype == "bfloat16" else tensor).numpy()


BACKENDS: dict[str, type[Backend]] = {"torch": Torch, "mindspore": MindSpore, "paddle": Paddle}
