"""The state of a normalisation layer that may keep running statistics."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor, nn

from ..._shared.normalisation import check_rank
from .parameters import filled


class RunningNorm(nn.Layer):
    """Listed before a native layer among the bases, it replaces that layer's own state."""

    _ranks: tuple[int, ...] = ()
    _channel_axis = 1

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: Any = None,
        dtype: Any = None,
        *,
        bias: bool = True,
    ) -> None:
        nn.Layer.__init__(self)
        self.num_features = num_features
        self.eps = eps
        self.momentum = momentum
        self.affine = affine
        self.track_running_stats = track_running_stats
        shape = [num_features]
        self.weight = filled(shape, 1.0, dtype, device) if affine else None
        self.bias = filled(shape, 0.0, dtype, device) if affine and bias else None
        buffers = {
            "running_mean": paddle.zeros(shape, dtype, device=device),
            "running_var": paddle.ones(shape, dtype, device=device),
            "num_batches_tracked": paddle.zeros([], "int64", device=device),
        }
        for name, buffer in buffers.items():
            self.register_buffer(name, buffer if track_running_stats else None)

    def reset_running_stats(self) -> None:
        if self.track_running_stats:
            self.running_mean.zero_()
            self.running_var.fill_(1)
            self.num_batches_tracked.zero_()

    def reset_parameters(self) -> None:
        self.reset_running_stats()
        for parameter, value in ((self.weight, 1.0), (self.bias, 0.0)):
            if parameter is not None:
                parameter.set_value(paddle.full_like(parameter, value))

    def extra_repr(self) -> str:
        return (
            f"{self.num_features}, eps={self.eps}, momentum={self.momentum}, "
            f"affine={self.affine}, track_running_stats={self.track_running_stats}"
        )

    def _check_input_dim(self, input: Tensor) -> None:
        check_rank(input.ndim, self._ranks)

    def _apply(self, func: Any, *args: Any, **kwargs: Any) -> None:
        # `Layer.to` would turn the count of batches into a float.
        def sparing(x: Tensor, device: Any, dtype: Any, blocking: Any) -> Any:
            return func(x, device, dtype if x.is_floating_point() else None, blocking)

        super()._apply(sparing, *args, **kwargs)


class LazyNorm(RunningNorm):
    """Its tensors are empty until the first call, which must not be compiled.

    They grow in place, so an optimizer that already holds them trains them.
    """

    def __init__(
        self,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: Any = None,
        dtype: Any = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__(0, eps, momentum, affine, track_running_stats, device, dtype, bias=bias)

    def has_uninitialized_params(self) -> bool:
        return not self.num_features

    def initialize_parameters(self, input: Tensor) -> None:
        if self.num_features:
            return
        if not paddle.in_dynamic_mode():
            raise NotImplementedError("call a lazy layer once before it is compiled")
        self.num_features = input.shape[self._channel_axis]
        starts = (self.weight, 1), (self.bias, 0), (self.running_mean, 0), (self.running_var, 1)
        for tensor, value in starts:
            if tensor is not None:
                grown = paddle.full([self.num_features], value, tensor.dtype, device=tensor.place)
                tensor.get_tensor()._share_data_with(grown.get_tensor())

    def forward(self, input: Tensor) -> Tensor:
        self.initialize_parameters(input)
        return super().forward(input)
