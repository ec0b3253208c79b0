"""Batch normalisation, with torch's momentum and its unbiased running variance."""

from __future__ import annotations

import paddle
from paddle import Tensor, nn

from .._support.reducing import widened
from .._support.running import LazyNorm, RunningNorm
from .functional._normalisation import batch_norm


class BatchNormBase(RunningNorm):
    """torch's `nn.modules.batchnorm._BatchNorm`. A subclass defines `_check_input_dim`."""

    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        mean, variance, momentum = self.running_mean, self.running_var, self.momentum
        if self.training and self.track_running_stats:
            count = paddle.increment(self.num_batches_tracked)
            if momentum is None:
                momentum = 1 / count.astype(widened(mean).dtype)
        elif self.training:
            mean = variance = None
        training = self.training or mean is None
        rate = 0.0 if momentum is None else momentum
        return batch_norm(input, mean, variance, self.weight, self.bias, training, rate, self.eps)


class BatchNorm1d(BatchNormBase, nn.BatchNorm1D):
    _ranks = (2, 3)


class BatchNorm2d(BatchNormBase, nn.BatchNorm2D):
    _ranks = (4,)


class BatchNorm3d(BatchNormBase, nn.BatchNorm3D):
    _ranks = (5,)


class LazyBatchNorm1d(LazyNorm, BatchNorm1d):
    pass


class LazyBatchNorm2d(LazyNorm, BatchNorm2d):
    pass


class LazyBatchNorm3d(LazyNorm, BatchNorm3d):
    pass
