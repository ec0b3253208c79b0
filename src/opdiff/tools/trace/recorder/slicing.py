"""A part of a layer that is too large to record, which gives a part of the same result."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import torch

_MOST_BYTES = 16 << 20
"""Of the weights, or of a linear layer's result."""


class Part(NamedTuple):
    arguments: dict[str, Any]
    state: dict[str, Any]
    of_result: Callable[[Any], Any] = lambda result: result


def sliced(layer: Any, arguments: dict[str, Any], state: dict[str, Any]) -> Part:
    """The whole, unless it is a large embedding or linear layer."""
    given = arguments.get("0")
    if isinstance(given, torch.Tensor) and given.numel():
        if isinstance(layer, torch.nn.Linear):
            return _first_outputs(layer, given, arguments, state)
        if isinstance(layer, torch.nn.Embedding) and layer.weight.nbytes > _MOST_BYTES:
            return _rows_in_use(layer, given, arguments, state)
    return Part(arguments, state)


def _first_outputs(layer: Any, x: Any, arguments: dict[str, Any], state: dict[str, Any]) -> Part:
    longest = max(layer.in_features, x.numel() // x.shape[-1]) if x.ndim else 1
    count = max(_MOST_BYTES // (longest * layer.weight.element_size()), 1)
    if count >= layer.out_features:
        return Part(arguments, state)
    kept = {name: tensor.detach()[:count] for name, tensor in state.items()}
    return Part({**arguments, "out_features": count}, kept, lambda result: result[..., :count])


def _rows_in_use(layer: Any, ids: Any, arguments: dict[str, Any], state: dict[str, Any]) -> Part:
    # The layer itself must raise the error for an index out of range.
    if ids.is_floating_point() or ids.min() < 0 or ids.max() >= layer.num_embeddings:
        return Part(arguments, state)
    padding = [] if layer.padding_idx is None else [layer.padding_idx]
    rows, places = torch.cat([ids.flatten(), ids.new_tensor(padding)]).unique(return_inverse=True)
    own = {"0": places[: ids.numel()].view(ids.shape).to(ids.dtype), "num_embeddings": len(rows)}
    if padding:
        own["padding_idx"] = int(places[-1])
    return Part({**arguments, **own}, {"weight": layer.weight.detach()[rows]})
