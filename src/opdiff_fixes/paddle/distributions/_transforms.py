"""Transforms that have torch's interface beside Paddle's, and so fit into Paddle's chains."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from paddle import Tensor
from paddle import distribution as native

from .._support.distributions import broadcast, common_shape, expanded, sum_of_last
from .._support.promotion import is_number


class _Transform(native.Transform):
    def inv(self, y: Tensor) -> Tensor:
        return self.inverse(y)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return self.forward_log_det_jacobian(x)


class AbsTransform(_Transform, native.AbsTransform):
    def __init__(self, cache_size: int = 0) -> None:
        _check_uncached(cache_size)
        super().__init__()

    def _inverse(self, y: Tensor) -> Tensor:
        # Paddle's own returns both solutions.
        return y


class AffineTransform(_Transform):
    _type = native.AffineTransform._type

    def __init__(
        self, loc: Tensor | float, scale: Tensor | float, event_dim: int = 0, cache_size: int = 0
    ) -> None:
        _check_uncached(cache_size)
        super().__init__()
        self.loc, self.scale, self.event_dim = loc, scale, event_dim

    @property
    def _domain(self) -> Any:
        return native.variable.Independent(native.variable.real, self.event_dim)

    _codomain = _domain

    def _forward(self, x: Tensor) -> Tensor:
        return x * self.scale + self.loc

    def _inverse(self, y: Tensor) -> Tensor:
        return (y - self.loc) / self.scale

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        # One for each event, where Paddle's own has the shape of `scale`.
        given: Any = self.scale
        scale = broadcast(given, x)[0]
        last = slice(-self.event_dim, None)
        if self.event_dim and not is_number(given) and given.shape[last] != scale.shape[last]:
            raise NotImplementedError(
                "expand scale to the event's shape: torch counts a broadcast one only once"
            )
        return sum_of_last(scale.abs().log(), self.event_dim)

    def _forward_shape(self, shape: Sequence[int]) -> tuple[int, ...]:
        operands: list[Any] = [self.loc, self.scale]
        return tuple(common_shape(shape, *[x.shape for x in operands if not is_number(x)]))

    _inverse_shape = _forward_shape


class IndependentTransform(_Transform, native.IndependentTransform):
    def __init__(
        self, base_transform: Any, reinterpreted_batch_ndims: int, cache_size: int = 0
    ) -> None:
        _check_uncached(cache_size)
        # Paddle's constructor refuses 0.
        super().__init__(base_transform, reinterpreted_batch_ndims or 1)
        self._reinterpreted_batch_rank = reinterpreted_batch_ndims
        self.base_transform = base_transform
        self.reinterpreted_batch_ndims = reinterpreted_batch_ndims

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        each = self._base.forward_log_det_jacobian(x)
        # Paddle's affine transform leaves its own unbroadcast.
        shape = common_shape(each.shape, x.shape[: x.ndim - self._base._domain.event_rank])
        return sum_of_last(expanded(each, shape), self.reinterpreted_batch_ndims)


def _check_uncached(cache_size: int) -> None:
    if cache_size:
        raise NotImplementedError("transforms keep no cache, so cache_size must be 0")
