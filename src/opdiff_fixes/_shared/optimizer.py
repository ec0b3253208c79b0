"""What the optimizers of both targets share: groups, checks and the form of a checkpoint."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

Group = dict[str, Any]
State = dict[str, Any]

SCALARS = ("eta", "mu_product")
"""The states that are one number for a parameter. The others have its shape."""
_NOT_NEGATIVE = ("lr", "eps", "weight_decay", "momentum", "alpha", "rho", "lr_decay")


def settings_of(arguments: dict[str, Any]) -> Group:
    """The defaults of the groups, from the `locals()` of a constructor."""
    settings = {k: v for k, v in arguments.items() if k not in ("self", "params", "__class__")}
    if settings.get("differentiable"):
        raise NotImplementedError("an optimizer's step cannot be differentiated")
    for name in _NOT_NEGATIVE:
        if isinstance(settings.get(name), (int, float)) and not settings[name] >= 0:
            raise ValueError(f"{name} must not be negative, but is {settings[name]}")
    if not all(0 <= beta < 1 for beta in settings.get("betas", ())):
        raise ValueError(f"betas must be at least 0 and below 1, but are {settings['betas']}")
    return settings


class Optimizer:
    """A rule gives `_initial` and `_updated`, in arithmetic that both targets' tensors have."""

    _TENSOR: type
    defaults: Group
    param_groups: list[Group]

    def __init__(self, params: Iterable[Any], defaults: Group) -> None:
        if isinstance(params, (self._TENSOR, set, dict)):
            raise TypeError("params must be an ordered iterable of tensors or of dicts")
        groups = list(params)
        if not groups:
            raise ValueError("the optimizer got no parameters")
        self.defaults, self.param_groups = defaults, []
        for group in groups if isinstance(groups[0], dict) else [{"params": groups}]:
            self.add_param_group(group)

    def add_param_group(self, param_group: Group) -> None:
        given = param_group["params"]
        if isinstance(given, set):
            raise TypeError("the parameters must be in an ordered collection, not a set")
        given = [given] if isinstance(given, self._TENSOR) else given
        unnamed = (item[1] if isinstance(item, tuple) else item for item in given)
        params = {id(param): param for param in unnamed}
        if not all(isinstance(param, self._TENSOR) for param in params.values()):
            raise TypeError(f"an optimizer updates only a {self._TENSOR.__name__}")
        if any(id(param) in params for param in self._every_parameter()):
            raise ValueError("some parameters are in more than one group")
        group = {**self.defaults, **param_group, "params": list(params.values())}
        self.param_groups.append(self._prepared(group))

    def state_dict(self) -> dict[str, Any]:
        states, groups, start = enumerate(self._saved_states()), [], 0
        for group in self.param_groups:
            end = start + len(group["params"])
            groups.append({**self._saved_settings(group), "params": list(range(start, end))})
            start = end
        return {"state": {at: state for at, state in states if state}, "param_groups": groups}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        saved = state_dict["param_groups"]
        if [len(g["params"]) for g in saved] != [len(g["params"]) for g in self.param_groups]:
            raise ValueError("the saved groups do not have the sizes of this optimizer's")
        for group, settings in zip(self.param_groups, saved):
            group.update({key: value for key, value in settings.items() if key != "params"})
        self._load_states([state_dict["state"].get(at, {}) for g in saved for at in g["params"]])

    def _every_parameter(self) -> list[Any]:
        return [param for group in self.param_groups for param in group["params"]]

    def _prepared(self, group: Group) -> Group:
        return group

    def _saved_settings(self, group: Group) -> Group:
        return group

    def _saved_states(self) -> list[State]:
        raise NotImplementedError

    def _load_states(self, states: list[State]) -> None:
        raise NotImplementedError

    def _initial(self, group: Group) -> dict[str, float]:
        """The states that a parameter needs, each with the value that fills it at first."""
        return {}

    def _updated(self, weight: Any, grad: Any, state: State, step: Any, group: Group) -> Any:
        """The new weight and states. `grad` includes `maximize` and any coupled decay."""
        raise NotImplementedError
