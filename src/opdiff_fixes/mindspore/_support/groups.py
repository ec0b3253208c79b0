"""An optimizer's group, whose settings a compiled step can read."""

from __future__ import annotations

from typing import Any

import mindspore
import numpy as np
from mindspore import Parameter, Tensor, ops

_SCHEDULED = ("lr", "momentum", "weight_decay", "betas")


class _Rate(float):
    def value(self) -> Tensor:
        """MindSpore's schedulers take a group's rate for a Parameter."""
        return Tensor(float(self), mindspore.float32)


class LiveGroup(dict):  # type: ignore[type-arg]
    """Holds plain numbers, as torch's does, and copies those that get scheduled into Parameters.

    Of `betas` that is the first. Any other setting is a constant of a compiled step.
    """

    def __init__(self, settings: dict[str, Any]) -> None:
        super().__init__(settings)
        # Two optimizers in one graph must not repeat a name.
        self.name = settings["params"][0].name if settings["params"] else f"empty{id(self)}"
        self.live = {
            key: Parameter(self._tensor(key), f"{key}.{self.name}", requires_grad=False)
            for key in _SCHEDULED
            if key in settings
        }

    def __reduce__(self) -> Any:
        return dict, (self.numbers(),)

    def _tensor(self, key: str) -> Tensor:
        value = super().__getitem__(key)
        return Tensor(float(value[0] if key == "betas" else value), mindspore.float32)

    def __setitem__(self, key: str, value: Any) -> None:
        super().__setitem__(key, value)
        if key in self.live:
            ops.assign(self.live[key], self._tensor(key))

    def __getitem__(self, key: str) -> Any:
        value = super().__getitem__(key)
        if key != "lr":
            return value
        # MindSpore's schedulers and checkpoints write to the Parameter.
        current = float(self.live[key])
        return _Rate(value if float(np.float32(float(value))) == current else current)

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def update(self, *others: Any, **settings: Any) -> None:
        for key, value in dict(*others, **settings).items():
            self[key] = value

    def numbers(self) -> dict[str, Any]:
        return {**self, "lr": float(self["lr"])}

    def for_step(self) -> dict[str, Any]:
        plain = (bool, int, float, tuple)
        settings = {key: value for key, value in self.items() if isinstance(value, plain)}
        settings.update(
            {k: tuple(v) for k, v in self.items() if k != "params" and isinstance(v, list)}
        )
        settings.update(self.live)
        if "betas" in self:
            settings["betas"] = (self.live["betas"], float(self["betas"][1]))
        is_coupled = bool(self.get("weight_decay")) and not self.get("decoupled_weight_decay")
        return {"maximize": False, **settings, "is_coupled": is_coupled}
