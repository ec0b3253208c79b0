"""torch's weights, into a Paddle model."""

from __future__ import annotations

import os

import paddle

from .._shared.checkpoints import read_checkpoint
from .._shared.placing import placed


def load_torch_weights(model: paddle.nn.Layer, path: str | os.PathLike[str]) -> None:
    """Loads a torch state_dict from safetensors or npz, into this library's layers or Paddle's.

    What has no place, or gets no value, is a ValueError that names it, and nothing is loaded.
    """
    layers = model.sublayers(include_self=True)
    # A square weight would load either way round, so the layer's class decides.
    transposed = {id(layer.weight) for layer in layers if isinstance(layer, paddle.nn.Linear)}
    held = paddle.nn.Layer.state_dict(model)
    for tensor, values in placed(held, transposed, read_checkpoint(path), path):
        tensor.set_value(paddle.to_tensor(values).astype(tensor.dtype))
