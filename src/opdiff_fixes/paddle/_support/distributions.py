"""What the distributions share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .promotion import promote_to_float

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(32)  # type: ignore[no-untyped-call, unused-ignore]


class Base(paddle.distribution.Distribution):
    """Paddle's base class with torch's interface.

    Subclasses take `validate_args` but check no values, since that would wait for the device.
    """

    has_rsample = False

    @property
    def stddev(self) -> Tensor:
        return self.variance.sqrt()

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        with paddle.no_grad():
            return self.rsample(sample_shape)

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} has no differentiable samples")

    def perplexity(self) -> Tensor:
        return self.entropy().exp()


def broadcast(*parameters: Any) -> list[Tensor]:
    """Tensors and numbers, as floating-point tensors of one shape."""
    tensors = promote_to_float(*parameters)
    shape = common_shape(*[x.shape for x in tensors])
    return [expanded(x, shape) for x in tensors]


def common_shape(*shapes: Sequence[int]) -> list[int]:
    common: list[int] = []
    for shape in shapes:
        common = list(paddle.broadcast_shape(common, list(shape)))
    return common


def expanded(x: Tensor, shape: Sequence[int]) -> Tensor:
    return x if list(x.shape) == list(shape) else x.expand(list(shape))


def sum_of_last(x: Tensor, count: int) -> Tensor:
    return x.sum(list(range(-count, 0))) if count else x


def batched_product(x: Tensor, y: Tensor) -> Tensor:
    """Of equal ranks, since the backward pass fails for some broadcast batches."""
    rank = max(x.ndim, y.ndim)
    return paddle.matmul(*[m.reshape([1] * (rank - m.ndim) + list(m.shape)) for m in (x, y)])


def times_log(factor: Tensor, x: Tensor) -> Tensor:
    """`factor * log(x)`, but 0 where both are 0."""
    return factor * paddle.where((factor == 0) & (x <= 0), paddle.ones_like(x), x).log()


def inside_unit(probs: Tensor) -> Tensor:
    """Kept off 0 and 1, as torch does before it takes a logarithm."""
    eps = paddle.finfo(probs.dtype).eps
    return probs.clip(eps, 1 - eps)


def check_one_given(**arguments: Any) -> None:
    if sum(value is not None for value in arguments.values()) != 1:
        raise ValueError(f"give exactly one of {', '.join(arguments)}")


def standard_gamma(concentration: Tensor) -> Tensor:
    """Draws with a gradient for the concentration, which Paddle's own lack."""
    fixed = concentration.detach()
    drawn = paddle.standard_gamma(fixed).clip(min=paddle.finfo(fixed.dtype).tiny)
    if concentration.stop_gradient or not paddle.is_grad_enabled():
        return drawn
    return drawn + (concentration - fixed) * _gamma_slope(fixed, drawn)


def _gamma_slope(concentration: Tensor, drawn: Tensor) -> Tensor:
    """How a draw z moves with the concentration a, if its quantile stays.

    That is z times the integral of (log z + u - digamma a) * exp(a u - z expm1 u), from 0 to
    either infinity. It is taken on the side where the integrand keeps its sign, as far as the
    exponent is above about -20.
    """
    a, z = concentration.unsqueeze(-1), drawn.clip(min=1e-30).unsqueeze(-1)
    offset = z.log() - a.digamma()
    reach = 20 + 6 * a.sqrt()
    half = paddle.where(offset > 0, (reach / z).log1p(), -reach / a) / 2
    u = half * paddle.to_tensor(_NODES + 1, a.dtype, a.place)
    integrand = (offset + u) * (a * u - z * u.expm1()).exp()
    return drawn * (half * integrand * paddle.to_tensor(_WEIGHTS, a.dtype, a.place)).sum(-1)
