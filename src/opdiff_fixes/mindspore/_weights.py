"""torch's weights, into a MindSpore model."""

from __future__ import annotations

import os

import mindspore

from .._shared.checkpoints import read_checkpoint
from .._shared.placing import placed


def load_torch_weights(model: mindspore.nn.Cell, path: str | os.PathLike[str]) -> None:
    """Loads a torch state_dict from safetensors or npz, into this library's layers or MindSpore's.

    What has no place, or gets no value, is a ValueError that names it, and nothing is loaded.
    """
    held = model.state_dict(keep_vars=True)
    for tensor, values in placed(held, (), read_checkpoint(path), path):
        given = mindspore.Tensor(values, tensor.dtype)
        if isinstance(tensor, mindspore.Parameter):
            tensor.set_data(given)
        else:
            tensor.assign_value(given)
