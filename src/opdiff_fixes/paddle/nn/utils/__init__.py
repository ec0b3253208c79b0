"""`torch.nn.utils`, on Paddle."""

from . import parametrizations
from ._clipping import clip_grad_norm_, parameters_to_vector
from ._reparametrisation import spectral_norm, weight_norm

__all__ = [
    "clip_grad_norm_",
    "parameters_to_vector",
    "parametrizations",
    "spectral_norm",
    "weight_norm",
]
