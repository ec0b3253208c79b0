"""Times one row, in a process that has imported its framework and run nothing."""

import ast
import re
import time
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from table import SIZES, Timed

_ROUNDS, _SECONDS_A_ROUND = 5, 0.01
_LEAST_MEMORY = 8 << 20
"""Below it, a peak is the allocator's noise."""
Run = Callable[[], object]


class Bench:
    def __init__(self, framework: ModuleType, fixes: ModuleType, row: Timed, size: str) -> None:
        self._framework, self._row = framework, row
        self._is_paddle = framework.__name__ == "paddle"
        self._calls = row.ours, row.native[framework.__name__]
        random = np.random.default_rng(0)
        tensor = framework.to_tensor if self._is_paddle else framework.Tensor
        self._scope: dict[str, Any] = {
            "__name__": "row",
            framework.__name__: framework,
            "fixes": fixes,
            "tensor": tensor,
            "floats": lambda *shape: tensor(random.random(shape, "float32") + np.float32(0.1)),
            "integers": lambda bound, *shape: tensor(random.integers(bound, size=shape)),
            **SIZES[size],
        }
        used = set(re.findall(r"\w+", " ".join([row.setup, *self._calls])))
        for name in filter(used.__contains__, row.inputs):
            self._scope[name] = eval(row.inputs[name], self._scope)
        is_float = {n: code.startswith("floats") for n, code in row.inputs.items() if n in used}
        self._floats = [name for name in is_float if is_float[name]]
        exec(row.setup, self._scope)

    def time_ratios(self) -> list[float]:
        """Ours over the native call: forward, and then forward with backward if it has one."""
        ours, native = map(self._runs, self._calls)
        return [_ratio(*both) for both in zip(ours, native, strict=True)]

    def memory(self, side: int) -> int:
        """Bytes that the whole call adds to the process's peak."""
        run = self._runs(self._calls[side])[-1]
        Path("/proc/self/clear_refs").write_text("5")
        before = _peak()
        run()
        return max(_peak() - before, _LEAST_MEMORY)

    def _runs(self, call: str) -> list[Run]:
        scope, tree = dict(self._scope), ast.parse(call, mode="eval").body
        layer = None
        if isinstance(tree, ast.Call) and isinstance(tree.func, ast.Call):
            layer = scope["layer"] = eval(ast.unparse(tree.func), scope)
            tree.func = ast.Name("layer")
        function = eval(f"lambda {', '.join(self._floats)}: {ast.unparse(tree)}", scope)
        inputs = [scope[name] for name in self._floats]
        differentiated = self._on_paddle if self._is_paddle else self._on_mindspore
        if layer is not None and not self._is_paddle:
            layer.set_train()
        runs: list[Run] = [lambda: function(*inputs)]
        return [*runs, differentiated(function, inputs, layer)] if self._row.backward else runs

    def _on_paddle(self, function: Any, inputs: list[Any], layer: Any) -> Run:
        leaves = [x.detach().requires_grad_() for x in inputs]
        weights = [w for w in layer.parameters() if not w.stop_gradient] if layer else []
        grad = self._framework.grad
        return lambda: grad(_first(function(*leaves)), [*leaves, *weights], allow_unused=True)

    def _on_mindspore(self, function: Any, inputs: list[Any], layer: Any) -> Run:
        weights = layer.trainable_params() if layer is not None else []
        places = tuple(range(len(inputs))) or None
        grad = self._framework.grad(lambda *x: _first(function(*x)), places, weights or None)
        return lambda: grad(*inputs)


def _first(result: Any) -> Any:
    return result[0] if isinstance(result, tuple | list) else result


def _ratio(ours: Run, native: Run) -> float:
    """The best of several rounds, taken in turns so that both meet the same machine."""
    for warm_up in (ours, native):
        warm_up()
    count = max(1, min(int(_SECONDS_A_ROUND / _seconds(native, 1)), 200))
    rounds = [(_seconds(ours, count), _seconds(native, count)) for _ in range(_ROUNDS)]
    best_of_ours, best_of_native = map(min, zip(*rounds, strict=True))
    return best_of_ours / best_of_native


def _seconds(run: Run, count: int) -> float:
    start = time.process_time()
    for _ in range(count):
        run()
    return max(time.process_time() - start, 1e-7) / count


def _peak() -> int:
    status = Path("/proc/self/status").read_text()
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", status)[0])
