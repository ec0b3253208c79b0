"""`torch.nn.utils.parametrizations`, on Paddle."""

from ._norms import spectral_norm, weight_norm

__all__ = ["spectral_norm", "weight_norm"]
