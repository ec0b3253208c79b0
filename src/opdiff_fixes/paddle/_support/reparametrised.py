"""What weight and spectral normalisation share."""

from __future__ import annotations

from paddle import Tensor, nn

from .reducing import widened

_TRANSPOSED = (nn.Conv1DTranspose, nn.Conv2DTranspose, nn.Conv3DTranspose)


def stored_axis(module: nn.Layer, name: str, dim: int) -> int:
    """`paddle.nn.Linear` holds the transpose of torch's weight."""
    return 1 - dim % 2 if isinstance(module, nn.Linear) and name == "weight" else dim


def spectral_axis(module: nn.Layer, name: str, dim: int | None) -> int:
    return stored_axis(module, name, int(isinstance(module, _TRANSPOSED)) if dim is None else dim)


def kept_axis(module: nn.Layer, name: str, dim: int | None) -> int:
    """-1 stands for none, as in torch."""
    if dim is None or dim == -1:
        return -1
    return stored_axis(module, name, range(getattr(module, name).ndim)[dim])


def magnitudes(v: Tensor, kept: int) -> Tensor:
    """The norm over every other axis."""
    squares = widened(v).square()
    if kept == -1:
        squares = squares.sum()
    elif v.ndim > 1:
        squares = squares.sum([axis for axis in range(v.ndim) if axis != kept], keepdim=True)
    return squares.sqrt()


def rescaled(g: Tensor, v: Tensor, kept: int) -> Tensor:
    return (widened(v) * (widened(g) / magnitudes(v, kept))).astype(v.dtype)


def magnitude_parameter(module: nn.Layer, v: Tensor, kept: int) -> Tensor:
    values = magnitudes(v.detach(), kept).astype(v.dtype)
    g = module.create_parameter(values.shape, dtype=v.dtype, device=v.place)
    g.set_value(values)
    g.stop_gradient = v.stop_gradient
    return g
