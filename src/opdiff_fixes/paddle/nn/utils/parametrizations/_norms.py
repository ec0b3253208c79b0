"""Weight and spectral normalisation, computed whenever the weight is read.

`dim` is an axis of torch's weight, and the state has torch's names.
"""

from __future__ import annotations

import paddle
from paddle import Tensor, nn

from ...._support.reparametrised import kept_axis, magnitude_parameter, rescaled, spectral_axis
from ...functional._distances import normalize

_FIRST_ITERATIONS = 15


def weight_norm(module: nn.Layer, name: str = "weight", dim: int | None = 0) -> nn.Layer:
    kept = kept_axis(module, name, dim)
    return _parametrised(module, name, _Rescaled(module._parameters[name], kept))


def spectral_norm(
    module: nn.Layer,
    name: str = "weight",
    n_power_iterations: int = 1,
    eps: float = 1e-12,
    dim: int | None = None,
) -> nn.Layer:
    if n_power_iterations <= 0:
        raise ValueError(f"n_power_iterations must be positive, not {n_power_iterations}")
    weight = module._parameters[name]
    step = _SpectralNorm(weight, n_power_iterations, spectral_axis(module, name, dim), eps)
    return _parametrised(module, name, _Applied(weight, step))


class _Rescaled(nn.Layer):
    def __init__(self, weight: Tensor, kept: int) -> None:
        super().__init__()
        self.original0 = magnitude_parameter(self, weight, kept)
        self.original1 = weight
        self.dim = kept

    def forward(self) -> Tensor:
        return rescaled(self.original0, self.original1, self.dim)


class _Applied(nn.LayerList):
    def __init__(self, weight: Tensor, step: nn.Layer) -> None:
        super().__init__([step])
        self.original = weight

    def forward(self) -> Tensor:
        return self[0](self.original)


class _SpectralNorm(nn.Layer):
    def __init__(self, weight: Tensor, n_power_iterations: int, dim: int, eps: float) -> None:
        super().__init__()
        self.n_power_iterations = n_power_iterations
        self.dim = dim
        self.eps = eps
        if weight.ndim > 1:
            matrix = self._as_matrix(weight.detach())
            for name, size in zip(("_u", "_v"), matrix.shape):
                self.register_buffer(name, self._unit(paddle.randn([size], matrix.dtype)))
            self._iterate(matrix, _FIRST_ITERATIONS)

    def forward(self, weight: Tensor) -> Tensor:
        if weight.ndim == 1:
            return self._unit(weight)
        matrix = self._as_matrix(weight)
        if self.training:
            self._iterate(matrix.detach(), self.n_power_iterations)
        # Copies, since another call may move them before the backward pass.
        return weight / paddle.dot(self._u.clone(), paddle.mv(matrix, self._v.clone()))

    def _iterate(self, matrix: Tensor, count: int) -> None:
        u, v = self._u, self._v
        for _ in range(count):
            u = self._unit(paddle.mv(matrix, v))
            v = self._unit(paddle.matmul(u, matrix))
        paddle.assign(u, self._u)
        paddle.assign(v, self._v)

    def _as_matrix(self, weight: Tensor) -> Tensor:
        return weight.moveaxis(self.dim, 0).flatten(1)

    def _unit(self, x: Tensor) -> Tensor:
        return normalize(x, dim=0, eps=self.eps)


def _parametrised(module: nn.Layer, name: str, source: nn.Layer) -> nn.Layer:
    del module._parameters[name]
    if "parametrizations" not in module._sub_layers:
        module.parametrizations = nn.LayerDict()
    module.parametrizations[name] = source
    source.train() if module.training else source.eval()
    # A property belongs to a class, so this layer gets a class of its own.
    computed = property(lambda self: self.parametrizations[name]())
    module.__class__ = type(
        f"Parametrized{type(module).__name__}", (type(module),), {name: computed}
    )
    return module
