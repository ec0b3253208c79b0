"""A layer's state under torch's names and in torch's layout, also for Paddle's own layers."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import paddle
from paddle import Tensor
from paddle.nn import Layer

from ..._shared.containers import dotted, walk

_STATISTICS = {"_mean": "running_mean", "_variance": "running_var"}


class IncompatibleKeys(NamedTuple):
    missing_keys: list[str]
    unexpected_keys: list[str]


class _Differences:
    """Where Paddle's Linear and BatchNorm keep their state otherwise than torch's."""

    def __init__(self, root: Layer) -> None:
        self.transposed: set[str] = set()
        self.renamed: dict[str, str] = {}
        self.absent: set[str] = set()
        for path, layer in walk(root, "_sub_layers", None, "", False):
            if isinstance(layer, paddle.nn.Linear):
                self.transposed.add(dotted(path, "weight"))
            if _STATISTICS.keys() <= layer._parameters.keys():
                self.renamed.update(
                    {dotted(path, a): dotted(path, b) for a, b in _STATISTICS.items()}
                )
                self.absent.add(dotted(path, "num_batches_tracked"))


def saved(root: Layer, keep_vars: bool) -> dict[str, Tensor]:
    differences, state = _Differences(root), {}
    for key, value in root._state_dict_impl(keep_vars=keep_vars).items():
        is_transposed = key in differences.transposed
        state[differences.renamed.get(key, key)] = value.T if is_transposed else value
    return state


def load(root: Layer, state: Mapping[str, Any], strict: bool, assign: bool) -> IncompatibleKeys:
    differences, missing, errors, known = _Differences(root), [], [], set()
    for own_key, own in root._state_dict_impl(use_hook=False).items():
        key = differences.renamed.get(own_key, own_key)
        known.add(key)
        if key not in state:
            missing.append(key)
            continue
        value = (
            state[key].detach() if isinstance(state[key], Tensor) else paddle.to_tensor(state[key])
        )
        laid_out = value.T if key in differences.transposed else value
        if laid_out.shape != own.shape:
            errors.append(f"size mismatch for {key}: the checkpoint's shape is {value.shape}")
        elif assign:
            own.data = laid_out.contiguous()
        else:
            own.set_value(laid_out.contiguous().astype(own.dtype))
    unexpected = [key for key in state if key not in known and key not in differences.absent]
    for kind, keys in (("missing", missing), ("unexpected", unexpected)):
        if strict and keys:
            errors.append(f"{kind} keys: {', '.join(keys)}")
    if errors:
        raise RuntimeError(f"cannot load the state of {type(root).__name__}: {'; '.join(errors)}")
    return IncompatibleKeys(missing, unexpected)
