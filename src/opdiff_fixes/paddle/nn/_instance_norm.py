"""Instance normalisation. Paddle's own is affine by default and keeps no statistics."""

from __future__ import annotations

from typing import Any

from paddle import Tensor, nn

from .._support.running import LazyNorm, RunningNorm
from .functional._normalisation import instance_norm


class _InstanceNorm(RunningNorm):
    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = False,
        track_running_stats: bool = False,
        device: Any = None,
        dtype: Any = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__(
            num_features, eps, momentum, affine, track_running_stats, device, dtype, bias=bias
        )

    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        is_single = input.ndim == self._ranks[0]
        output = instance_norm(
            input.unsqueeze(0) if is_single else input,
            self.running_mean,
            self.running_var,
            self.weight,
            self.bias,
            self.training or not self.track_running_stats,
            self.momentum or 0.0,
            self.eps,
        )
        return output.squeeze(0) if is_single else output


class InstanceNorm1d(_InstanceNorm, nn.InstanceNorm1D):
    _ranks, _channel_axis = (2, 3), -2


class InstanceNorm2d(_InstanceNorm, nn.InstanceNorm2D):
    _ranks, _channel_axis = (3, 4), -3


class InstanceNorm3d(_InstanceNorm, nn.InstanceNorm3D):
    _ranks, _channel_axis = (4, 5), -4


class LazyInstanceNorm1d(LazyNorm, InstanceNorm1d):
    pass


class LazyInstanceNorm2d(LazyNorm, InstanceNorm2d):
    pass


class LazyInstanceNorm3d(LazyNorm, InstanceNorm3d):
    pass
