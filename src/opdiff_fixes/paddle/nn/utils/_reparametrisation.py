"""Weight and spectral normalisation by a hook. `dim` is an axis of torch's weight."""

from __future__ import annotations

from paddle import Tensor, nn
from paddle.nn.utils.weight_norm_hook import WeightNorm

from ..._support.reparametrised import kept_axis, magnitude_parameter, rescaled, spectral_axis


class _WeightNorm(WeightNorm):
    """Its magnitudes keep their axes, as torch's do."""

    def compute_weight(self, layer: nn.Layer) -> Tensor:
        g, v = getattr(layer, f"{self.name}_g"), getattr(layer, f"{self.name}_v")
        return rescaled(g, v, self.dim)


def weight_norm(module: nn.Layer, name: str = "weight", dim: int | None = 0) -> nn.Layer:
    """`paddle.nn.utils.remove_weight_norm` undoes it."""
    hook = _WeightNorm(name, kept_axis(module, name, dim))
    v = module._parameters.pop(name)
    module.add_parameter(f"{name}_g", magnitude_parameter(module, v, hook.dim))
    module.add_parameter(f"{name}_v", v)
    hook(module, ())
    module.register_forward_pre_hook(hook)
    return module


def spectral_norm(
    module: nn.Layer,
    name: str = "weight",
    n_power_iterations: int = 1,
    eps: float = 1e-12,
    dim: int | None = None,
) -> nn.Layer:
    axis = spectral_axis(module, name, dim)
    return nn.utils.spectral_norm(module, name, n_power_iterations, eps, axis)
