"""Normalisation by the statistics of a batch, a layer or a group."""

from __future__ import annotations

from collections.abc import Sequence

import mindspore
from mindspore import Tensor, ops

from ...._shared import normalisation as shapes
from ..._support.kernels import cached
from ..._support.promotion import as_dtype
from ..._support.reducing import widened
from ..._support.running import track


def layer_norm(
    input: Tensor,
    normalized_shape: Sequence[int],
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-5,
) -> Tensor:
    shape = shapes.as_shape(normalized_shape)
    shapes.check_trailing(input.shape, shape)
    weight = ops.ones(shape, input.dtype) if weight is None else weight
    bias = ops.zeros(shape, weight.dtype) if bias is None else bias
    if 0 in input.shape:
        # The kernel's gradients would be uninitialised memory.
        return input.copy()
    axis = input.ndim - len(shape)
    return cached(ops.LayerNorm)(axis, axis, float(eps))(input, weight, bias)[0]


def rms_norm(
    input: Tensor,
    normalized_shape: Sequence[int],
    weight: Tensor | None = None,
    eps: float | None = None,
) -> Tensor:
    shape = shapes.as_shape(normalized_shape)
    shapes.check_trailing(input.shape, shape)
    if 0 in input.shape:
        return input.copy()
    x = widened(input)
    if eps is None:
        eps = 2.0**-52 if x.dtype == mindspore.float64 else 2.0**-23
    output = x * ops.rsqrt(ops.mean(x * x, tuple(range(-len(shape), 0)), True) + eps)
    return as_dtype(output if weight is None else output * widened(weight), input.dtype)


def group_norm(
    input: Tensor,
    num_groups: int,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-5,
) -> Tensor:
    given = bias if weight is None else weight
    x = input if given is None else as_dtype(input, given.dtype)
    return as_dtype(ops.group_norm(x, num_groups, weight, bias, float(eps)), input.dtype)


def batch_norm(
    input: Tensor,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    training: bool = False,
    momentum: float | Tensor = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    shape, single = input.shape, mindspore.float32
    if 0 in shape:
        return input.copy()
    if training:
        shapes.check_samples(shape[0] * shapes.positions(shape))
    if running_mean is None or running_var is None:
        if not training:
            raise ValueError("running_mean and running_var are needed outside training")
        return _by_batch(input, weight, bias, eps)
    if training and (running_mean.dtype != single or isinstance(momentum, Tensor)):
        # The kernel updates only float32 statistics, and takes no tensor as its momentum.
        rows = ops.stop_gradient(widened(input)).swapaxes(0, 1).reshape(shape[1], -1)
        mean = ops.mean(rows, 1)
        variance = ops.square(rows - mean.unsqueeze(1)).sum(1) / (rows.shape[1] - 1)
        track(running_mean, mean, momentum)
        track(running_var, variance, momentum)
        return _by_batch(input, weight, bias, eps)
    x = input if len(shape) == 4 else input.reshape(shape[0], shape[1], -1, 1)
    weight = ops.ones(shape[1], single) if weight is None else widened(weight)
    bias = ops.zeros(shape[1], single) if bias is None else widened(bias)
    rate = float(momentum) if training else 0.0
    kernel = cached(ops.BatchNorm)(training, float(eps), rate)
    output = kernel(x, weight, bias, widened(running_mean), widened(running_var))[0]
    return output if len(shape) == 4 else output.reshape(shape)


def _by_batch(x: Tensor, weight: Tensor | None, bias: Tensor | None, eps: float) -> Tensor:
    """Each channel is a group. BatchNorm would write into stand-ins that a graph may share."""
    turned = x.swapaxes(0, 1)
    output = group_norm(turned.reshape(1, x.shape[1], -1), x.shape[1], weight, bias, eps)
    return output.reshape(turned.shape).swapaxes(0, 1)
