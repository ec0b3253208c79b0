"""Batch normalisation, with torch's momentum. A new layer is in training mode."""

from __future__ import annotations

from typing import Any

import mindspore
from mindspore import Parameter, Tensor, communication, nn, ops

from ..._shared.normalisation import check_rank
from .._support.kernels import cached
from .._support.parameters import filled
from .._support.promotion import as_dtype
from .._support.reducing import widened
from .._support.running import track
from .functional._normalisation import batch_norm


class _BatchNorm(nn.Cell):
    """Listed before a native layer among the bases, it replaces that layer's own state."""

    _ranks: tuple[int, ...] = (2, 3, 4, 5)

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
        nn.Cell.__init__(self)
        self.num_features = num_features
        self.eps = eps
        self.momentum = momentum
        self.affine = affine
        self.track_running_stats = tracks = track_running_stats
        shape = [num_features]
        self.weight = filled(shape, 1.0, dtype) if affine else None
        self.bias = filled(shape, 0.0, dtype) if affine and bias else None
        self.running_mean = _statistic(shape, 0, dtype) if tracks else None
        self.running_var = _statistic(shape, 1, dtype) if tracks else None
        self.num_batches_tracked = _statistic([], 0, mindspore.int64) if tracks else None
        self.set_train(True)

    def reset_running_stats(self) -> None:
        _refill((self.running_mean, 0), (self.running_var, 1), (self.num_batches_tracked, 0))

    def reset_parameters(self) -> None:
        self.reset_running_stats()
        _refill((self.weight, 1), (self.bias, 0))

    def extend_repr(self) -> str:
        return (
            f"{self.num_features}, eps={self.eps}, momentum={self.momentum}, "
            f"affine={self.affine}, track_running_stats={self.track_running_stats}"
        )

    def construct(self, input: Tensor) -> Tensor:
        check_rank(input.ndim, self._ranks)
        mean, variance = self.running_mean, self.running_var
        rate = 0.0 if self.momentum is None else self.momentum
        if self.training and self.track_running_stats:
            ops.assign_add(self.num_batches_tracked, Tensor(1, mindspore.int64))
            if self.momentum is None:
                rate = 1 / ops.cast(self.num_batches_tracked, mindspore.float32)
        elif self.training:
            mean, variance = None, None
        if self.training and self._is_shared():
            return self._across_processes(input, mean, variance, rate)
        training = self.training or mean is None
        return batch_norm(input, mean, variance, self.weight, self.bias, training, rate, self.eps)

    def _is_shared(self) -> bool:
        return False


class BatchNorm1d(_BatchNorm, nn.BatchNorm1d):
    _ranks = (2, 3)


class BatchNorm2d(_BatchNorm, nn.BatchNorm2d):
    _ranks = (4,)


class BatchNorm3d(_BatchNorm, nn.BatchNorm3d):
    _ranks = (5,)


class SyncBatchNorm(_BatchNorm):
    """`process_group` is the name of a communication group."""

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        process_group: str | None = None,
        device: Any = None,
        dtype: Any = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__(
            num_features, eps, momentum, affine, track_running_stats, device, dtype, bias=bias
        )
        self.process_group = process_group

    def _is_shared(self) -> bool:
        return bool(_shared_group(self.process_group))

    def _across_processes(
        self, input: Tensor, running_mean: Tensor | None, running_var: Tensor | None, rate: Any
    ) -> Tensor:
        summed = cached(ops.AllReduce)(ops.ReduceOp.SUM, _shared_group(self.process_group))
        x = widened(input).reshape(input.shape[0], input.shape[1], -1)
        count = summed(ops.full((1,), x.shape[0] * x.shape[2], dtype=x.dtype))
        mean = summed(x.sum((0, 2))) / count
        centred = x - mean.unsqueeze(1)
        squares = summed((centred * centred).sum((0, 2)))
        if running_mean is not None:
            track(running_mean, mean, rate)
            track(running_var, squares / (count - 1), rate)
        scale = ops.rsqrt(squares / count + self.eps)
        output = centred * (scale if self.weight is None else scale * self.weight).unsqueeze(1)
        if self.bias is not None:
            output = output + self.bias.unsqueeze(1)
        return as_dtype(output.reshape(input.shape), input.dtype)


@ops.constexpr(reuse_result=False)
def _shared_group(group: str | None) -> str:
    """Its name, or "" if this process is alone."""
    state = communication.GlobalComm
    name = group or state.WORLD_COMM_GROUP
    return name if state.INITED and communication.get_group_size(name) > 1 else ""


def _statistic(shape: list[int], value: int, dtype: Any) -> Parameter:
    """A parameter, so that checkpoints and compiled graphs hold it."""
    statistic = filled(shape, value, dtype)
    statistic.requires_grad = False
    return statistic


def _refill(*pairs: tuple[Parameter | None, int]) -> None:
    for parameter, value in pairs:
        if parameter is not None:
            parameter.set_data(ops.full_like(parameter, value))
