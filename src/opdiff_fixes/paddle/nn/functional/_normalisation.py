"""Normalisation by the statistics of a batch, a sample, a layer or a group."""

from __future__ import annotations

import math
from collections.abc import Sequence

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from ...._shared import normalisation as shapes
from ..._support.reducing import known_shape, widened

_LARGEST_LAYER_EPS = 1e-3


def layer_norm(
    input: Tensor,
    normalized_shape: Sequence[int],
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-5,
) -> Tensor:
    shape = shapes.as_shape(normalized_shape)
    if input.ndim == len(shape):
        return layer_norm(input.unsqueeze(0), shape, weight, bias, eps).squeeze(0)
    if eps > _LARGEST_LAYER_EPS:
        # The kernel refuses it. Scaling the input by a power of two scales the variance exactly.
        scale = 0.5 ** math.ceil(math.log(eps / _LARGEST_LAYER_EPS, 4))
        input, eps = input * scale, eps * scale * scale
    if weight is not None and weight.stop_gradient and not input.stop_gradient:
        # The kernel leaves a frozen weight out of the input's gradient.
        output = F.layer_norm(input, shape, None, None, eps) * weight
        return (output if bias is None else output + bias).astype(input.dtype)
    if len(shape) > 1:
        weight = None if weight is None else weight.flatten()
        bias = None if bias is None else bias.flatten()
    return F.layer_norm(input, shape, weight, bias, eps)


def rms_norm(
    input: Tensor,
    normalized_shape: Sequence[int],
    weight: Tensor | None = None,
    eps: float | None = None,
) -> Tensor:
    shape = shapes.as_shape(normalized_shape)
    shapes.check_trailing(input.shape, shape)
    x = widened(input)
    if eps is None:
        eps = 2.0**-52 if x.dtype == paddle.float64 else 2.0**-23
    output = x * paddle.rsqrt(x.square().mean(list(range(-len(shape), 0)), keepdim=True) + eps)
    return (output if weight is None else output * widened(weight)).astype(input.dtype)


def group_norm(
    input: Tensor,
    num_groups: int,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-5,
) -> Tensor:
    shapes.check_groups(input.shape[1], num_groups)
    x = input if weight is None or weight.dtype == input.dtype else widened(input)
    if weight is None:
        # Without one, the kernel's gradient for the input is wrong.
        weight = paddle.ones([x.shape[1]], x.dtype)
    bias = None if bias is None else bias.astype(x.dtype)
    return F.group_norm(x, num_groups, float(eps), weight, bias).astype(input.dtype)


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
    if 0 in known_shape(input):
        return _affine(input, weight, bias)
    if _is_trained(weight) != _is_trained(bias):
        # The kernel gives a gradient to both or to neither.
        output = batch_norm(input, running_mean, running_var, None, None, training, momentum, eps)
        return _affine(output, weight, bias)
    weight = None if weight is None else widened(weight)
    bias = None if bias is None else widened(bias)
    if not training:
        if running_mean is None or running_var is None:
            raise ValueError("running_mean and running_var are needed outside training")
        mean, variance = widened(running_mean), widened(running_var)
        return F.batch_norm(input, mean, variance, weight, bias, epsilon=eps)
    count = input.shape[0] * shapes.positions(input.shape)
    shapes.check_samples(count)
    # Paddle tracks the biased variance.
    unbiasing = count / (count - 1)
    dtype = paddle.float64 if input.dtype == paddle.float64 else paddle.float32
    tracks = running_mean is not None and running_mean.dtype == dtype
    if tracks and running_var is not None and isinstance(momentum, float):
        variance = running_var / unbiasing
        output = F.batch_norm(input, running_mean, variance, weight, bias, True, 1 - momentum, eps)
        paddle.assign(variance * unbiasing, running_var)
        return output
    # With no momentum, these two receive the batch's statistics.
    mean, variance = paddle.zeros([input.shape[1]], dtype), paddle.ones([input.shape[1]], dtype)
    output = F.batch_norm(input, mean, variance, weight, bias, True, 0.0, eps)
    _track(running_mean, mean, momentum)
    _track(running_var, variance * unbiasing, momentum)
    return output


def instance_norm(
    input: Tensor,
    running_mean: Tensor | None = None,
    running_var: Tensor | None = None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    use_input_stats: bool = True,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    if not use_input_stats:
        return batch_norm(input, running_mean, running_var, weight, bias, False, momentum, eps)
    count = shapes.positions(input.shape)
    shapes.check_samples(count)
    if running_mean is not None or running_var is not None:
        rows = widened(input.detach()).flatten(2)
        means = rows.mean(2, keepdim=True)
        _track(running_mean, means.mean([0, 2]), momentum)
        _track(running_var, (rows - means).square().sum(2).mean(0) / (count - 1), momentum)
    is_trained = _is_trained(weight)
    if is_trained != _is_trained(bias) or (is_trained and input.stop_gradient):
        # The kernel gives a gradient to both or to neither, and only along with the input's.
        return _affine(F.instance_norm(input, eps=eps), weight, bias)
    weight = None if weight is None else widened(weight)
    bias = None if bias is None else widened(bias)
    return F.instance_norm(input, weight=weight, bias=bias, eps=eps)


def _is_trained(parameter: Tensor | None) -> bool:
    return parameter is not None and not parameter.stop_gradient


def _affine(x: Tensor, weight: Tensor | None, bias: Tensor | None) -> Tensor:
    shape = [x.shape[1]] + [1] * (x.ndim - 2)
    output = x if weight is None else x * weight.reshape(shape)
    return (output if bias is None else output + bias.reshape(shape)).astype(x.dtype)


def _track(running: Tensor | None, latest: Tensor, momentum: float | Tensor) -> None:
    if running is not None:
        moved = running.detach().astype(latest.dtype) * (1 - momentum) + latest.detach() * momentum
        paddle.assign(moved.astype(running.dtype), running)
