"""Records a torch script: its modules' calls, the values between them, gradients and updates."""

from __future__ import annotations

import functools
import json
import threading
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch.optim import optimizer as optimizers

from .keeping import Keeper, is_tensor, outline_of
from .lines import Lines, Value, untraced
from .store import FORMAT, INDEX_FILE
from .trees import replaced, tensors_in

_MOST_PASSES = 4
"""Of one model between two updates, and of the backward passes there."""


class Recorder:
    def __init__(self, folder: Path, steps: int, most_bytes: int) -> None:
        self._folder, self._steps_wanted = folder, steps
        self._keeper = Keeper(folder, most_bytes)
        self._roots: list[Any] = []
        self._outlines: list[dict[str, Any]] = []
        self._passes: list[dict[str, Any]] = []
        self._steps: list[dict[str, Any]] = []
        self._ordinals: Counter[int] = Counter()
        self._since_step: Counter[object] = Counter()
        self._modes: set[tuple[object, ...]] = set()
        self._is_inside = False
        self._stack: list[dict[str, Any]] = []
        self._paths: dict[int, str] = {}
        self._lines: Lines | None = None
        self._generator = b""
        self._fired = 0
        self._is_training = True
        """False once the steps that are wanted, or that fit, have been recorded."""

    def call(self, call: Any, module: Any, args: Any, kwargs: Any) -> Any:
        if self._stack and id(module) in self._paths:
            return self._recorded(call, module, args, kwargs)
        if self._is_inside or next(module.parameters(), None) is None:
            return call(module, *args, **kwargs)
        self._stop_following()
        self._is_inside = True
        try:
            if self._begin_pass(module):
                return self._pass(call, module, args, kwargs)
            return call(module, *args, **kwargs)
        finally:
            self._is_inside = False

    def _begin_pass(self, module: Any) -> bool:
        if not any(module is root for root in self._roots):
            self._roots.append(module)
            self._outlines.append(outline_of(module, self._keeper))
        root = next(at for at, known in enumerate(self._roots) if known is module)
        self._ordinals[root] += 1
        self._since_step[root] += 1
        mode = (root, module.training, torch.is_grad_enabled())
        is_due = self._is_training and self._since_step[root] <= _MOST_PASSES
        if mode in self._modes and not is_due:
            return False
        self._modes.add(mode)
        if (state := self._keeper.state(module)) is None:
            return False
        self._paths = {id(part): path for path, part in module.named_modules()}
        self._passes.append(
            {"root": root, "ordinal": self._ordinals[root], "state": state, "calls": []}
        )
        return True

    def _pass(self, call: Any, module: Any, args: Any, kwargs: Any) -> Any:
        lines = Lines(is_tensor, self._note_values)
        self._generator = _generator_state()
        lines.start()
        try:
            result = self._recorded(call, module, args, kwargs)
        finally:
            lines.stop()
        # What follows a model's call computes its loss.
        self._passes[-1]["values"] = []
        self._lines = Lines(is_tensor, self._note_afterwards)
        self._lines.start(with_callers=True)
        return result

    def _recorded(self, call: Any, module: Any, args: Any, kwargs: Any) -> Any:
        calls = self._passes[-1]["calls"]
        with untraced():
            self._note_draws()
            record = {"path": self._paths[id(module)], "training": module.training, "values": []}
            record["parent"] = self._stack[-1]["number"] if self._stack else None
            record["number"] = len(calls)
            calls.append(record)
            in_place = record["in_place"] = bool(getattr(module, "inplace", False))
            record["inputs"], (args, kwargs) = self._boundary((args, kwargs), not in_place)
        self._stack.append(record)
        try:
            result = call(module, *args, **kwargs)
            self._note_draws()
        finally:
            self._stack.pop()
        with untraced():
            record["outputs"], result = self._boundary(result, True)
            own = module.named_buffers(recurse=False)
            record["buffers"] = {name: self._keeper.tensor(x) for name, x in own}
        return result

    def _boundary(self, value: Any, has_gradients: bool) -> tuple[list[dict[str, Any]], Any]:
        """A copy gets only the gradient that passes through this very call."""
        records, copies = [], {}
        for key, tensor in tensors_in(value, is_tensor):
            if id(tensor) not in copies:
                records.append({"key": key, "value": self._keeper.tensor(tensor)})
                copies[id(tensor)] = tensor
                if has_gradients and tensor.requires_grad and torch.is_grad_enabled():
                    copies[id(tensor)] = tensor.clone()
                    hook = functools.partial(self._note_gradient, records[-1])
                    copies[id(tensor)].register_hook(hook)
        return records, replaced(value, copies)

    def _note_gradient(self, record: dict[str, Any], gradient: Any) -> None:
        if gradient is not None and "gradient" not in record:
            self._fired += 1
            record.update(gradient=self._keeper.tensor(gradient), fired=self._fired)

    def _note_draws(self) -> None:
        before, self._generator = self._generator, _generator_state()
        if before != self._generator and self._stack:
            self._stack[-1].update(random=True, has_drawn=True)

    def _note_values(self, values: list[Value]) -> None:
        if not self._stack:
            return
        self._note_draws()
        record = self._stack[-1]
        is_random = bool(values) and record.pop("has_drawn", False)
        record["values"] += [self._value(value, is_random) for value in values]

    def _value(self, value: Value, is_random: bool = False) -> dict[str, Any]:
        stops = bool(value.statement and value.statement.stops_gradient)
        kept = self._keeper.tensor(value.tensor, is_optional=True)
        return {"key": value.name, "value": kept, "random": is_random, "stops": stops}

    def _note_afterwards(self, values: list[Value]) -> None:
        record = self._passes[-1]
        for value in values:
            record["values"].append(self._value(value))
            if value.statement and value.statement.is_about_a_loss and not value.tensor.ndim:
                record["loss"] = record["values"][-1]["value"]
        if values:
            read = (x for _, x in tensors_in(list(values[0].scope.values()), is_tensor))
            record.setdefault("read", []).extend(self._keeper.tensor(x, True) for x in read)
        if len(record["values"]) > 200:
            self._stop_following()

    def _stop_following(self) -> None:
        if self._lines:
            self._lines.stop()
            self._lines = None

    def backward(self, backward: Any, loss: Any, args: Any, kwargs: Any) -> None:
        is_recorded, self._since_step["backward"] = (
            bool(self._lines),
            self._since_step["backward"] + 1,
        )
        self._stop_following()
        is_fresh = not any(x.grad is not None and x.grad.any() for x in self._parameters().values())
        backward(loss, *args, **kwargs)
        if is_recorded:
            self._passes[-1]["loss"] = self._keeper.tensor(loss)
            self._passes[-1]["backward"] = {"is_fresh": is_fresh, "gradients": self._gradients()}

    def _parameters(self) -> dict[str, Any]:
        roots = enumerate(self._roots if self._is_training else ())
        return {f"{at}/{name}": x for at, root in roots for name, x in root.named_parameters()}

    def _gradients(self) -> dict[str, Any]:
        held = self._parameters().items()
        return {name: self._keeper.tensor(x.grad) for name, x in held if x.grad is not None}

    def _weights(self) -> dict[str, Any]:
        return {name: self._keeper.tensor(x) for name, x in self._parameters().items()}

    def before_step(self, optimizer: Any, *_: Any) -> None:
        self._stop_following()
        if self._is_training:
            rate = float(optimizer.param_groups[0].get("lr") or 0)
            self._step = {"before": self._weights(), "gradients": self._gradients(), "rate": rate}

    def after_step(self, *_: Any) -> None:
        self._since_step.clear()
        if self._is_training:
            step: dict[str, Any] = {**self._step, "after": self._weights()}
            is_whole = all(all(step[part].values()) for part in ("before", "gradients", "after"))
            self._steps += [step] * is_whole
            # Room is kept for one more step, and for a later pass in another mode.
            has_room = self._keeper.room > 4 * sum(x.nbytes for x in self._parameters().values())
            self._is_training = is_whole and has_room and len(self._steps) < self._steps_wanted

    def close(self) -> None:
        self._stop_following()
        index = {
            "format": FORMAT,
            "torch": torch.__version__,
            "models": self._outlines,
            "passes": self._passes,
            "steps": self._steps,
            "bytes": self._keeper.close(),
            "is_cut_short": self._keeper.has_refused,
        }
        (self._folder / INDEX_FILE).write_text(json.dumps(index))


def _generator_state() -> bytes:
    states = [torch.get_rng_state()]
    states += torch.cuda.get_rng_state_all() if torch.cuda.is_initialized() else []
    return b"".join(state.numpy().tobytes() for state in states)


def install(_: str, folder: Path, settings: dict[str, int]) -> Callable[[], None]:
    recorder = Recorder(folder, settings["steps"], settings["most_bytes"])
    call, backward = torch.nn.Module._call_impl, torch.Tensor.backward

    def watched_call(module: Any, *args: Any, **kwargs: Any) -> Any:
        if threading.current_thread() is not threading.main_thread():
            return call(module, *args, **kwargs)
        return recorder.call(call, module, args, kwargs)

    def watched_backward(loss: Any, *args: Any, **kwargs: Any) -> None:
        recorder.backward(backward, loss, args, kwargs)

    torch.nn.Module._call_impl, torch.Tensor.backward = watched_call, watched_backward
    optimizers.register_optimizer_step_pre_hook(recorder.before_step)
    optimizers.register_optimizer_step_post_hook(recorder.after_step)
    return recorder.close
