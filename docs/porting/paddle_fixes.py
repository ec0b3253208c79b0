"""The report's fixes, each pasted into a function that has torch's parameters."""

import numpy as np
import paddle


def conv2d(
    in_channels,
    out_channels,
    kernel_size,
    stride=1,
    padding=0,
    dilation=1,
    groups=1,
    bias=True,
    padding_mode="zeros",
):
    """torch.nn.Conv2d -> paddle.nn.Conv2D"""
    if padding == "same":
        totals = np.multiply(dilation, np.subtract(kernel_size, 1))
    else:
        totals = np.multiply(2, 0 if padding == "valid" else padding)

    class Conv(paddle.nn.Conv2D):
        sides = [int(n) for t in np.broadcast_to(totals, 2)[::-1] for n in (t // 2, t - t // 2)]
        mode = "constant" if padding_mode == "zeros" else padding_mode

        def forward(self, x):
            return super().forward(paddle.nn.functional.pad(x, self.sides, self.mode))

    bound = (in_channels // groups * np.broadcast_to(kernel_size, 2).prod()) ** -0.5
    uniform = paddle.nn.initializer.Uniform(-bound, bound)
    layer = Conv(
        in_channels,
        out_channels,
        kernel_size,
        stride,
        0,
        dilation,
        groups,
        weight_attr=uniform,
        bias_attr=bias and uniform,
    )
    return layer


def batch_norm2d(num_features, eps=1e-5, momentum=0.1, affine=True, track_running_stats=True):
    """torch.nn.BatchNorm2d -> paddle.nn.BatchNorm2D"""

    class BatchNorm(paddle.nn.BatchNorm2D):
        rate, tracks, batches = momentum, track_running_stats, 0

        def forward(self, x):
            normalise = paddle.nn.functional.batch_norm
            shared = dict(weight=self.weight, bias=self.bias, epsilon=self._epsilon)
            if self.tracks and not self.training:
                return normalise(x, self._mean, self._variance, **shared)
            # With a momentum of 0, these two receive the batch's own statistics.
            mean, biased = paddle.zeros_like(self._mean), paddle.zeros_like(self._mean)
            y = normalise(x, mean, biased, training=True, momentum=0.0, **shared)
            self.batches += 1
            rate, n = 1 / self.batches if self.rate is None else self.rate, x.size // x.shape[1]
            self._mean.set_value((1 - rate) * self._mean + rate * mean)
            self._variance.set_value((1 - rate) * self._variance + rate * n / (n - 1) * biased)
            return y

    layer = BatchNorm(num_features, epsilon=eps, weight_attr=affine, bias_attr=affine)
    return layer


def avg_pool2d(
    input,
    kernel_size,
    stride=None,
    padding=0,
    ceil_mode=False,
    count_include_pad=True,
    divisor_override=None,
):
    """torch.nn.AvgPool2d -> paddle.nn.AvgPool2D"""
    given = (kernel_size, stride or kernel_size, padding)
    kernel, steps, pads = (np.broadcast_to(n, 2).tolist() for n in given)
    sides, counts = [], []
    for n, k, step, pad in zip(input.shape[-2:], kernel, steps, pads):
        starts = np.arange(-pad, min(n + pad - k + (step if ceil_mode else 1), n), step)
        margin = pad if count_include_pad else 0
        counts.append(np.minimum(starts + k, n + margin) - np.maximum(starts, -margin))
        sides = [pad, max(int(starts[-1]) + k - n, 0), *sides]
    x = input if input.ndim == 4 else input.unsqueeze(0)
    x = paddle.nn.functional.pad(x.astype("float64"), sides)
    y = paddle.nn.functional.avg_pool2d(x, kernel, steps, divisor_override=1)
    y = y if input.is_floating_point() else y.round()
    y = y / paddle.to_tensor(divisor_override or np.outer(*counts), "float64")
    return (y if input.ndim == 4 else y.squeeze(0)).astype(input.dtype)


def attention(
    embed_dim,
    num_heads,
    dropout=0.0,
    bias=True,
    add_bias_kv=False,
    add_zero_attn=False,
    kdim=None,
    vdim=None,
    batch_first=False,
):
    """torch.nn.MultiheadAttention -> paddle.nn.MultiHeadAttention"""
    attention = paddle.compat.nn.MultiheadAttention(
        embed_dim, num_heads, dropout, bias, add_bias_kv, add_zero_attn, kdim, vdim, batch_first
    )
    if bias:
        attention.out_proj.bias.set_value(paddle.zeros([embed_dim]))
    layer = attention
    return layer


def linear(in_features, out_features, bias=True):
    """torch.nn.Linear -> paddle.nn.Linear"""
    uniform = paddle.nn.initializer.Uniform(-(in_features**-0.5), in_features**-0.5)
    layer = paddle.nn.Linear(in_features, out_features, uniform, bias and uniform)
    return layer


def cross_entropy(
    input, target, weight=None, ignore_index=-100, reduction="mean", label_smoothing=0.0
):
    """torch.nn.CrossEntropyLoss -> paddle.nn.CrossEntropyLoss"""
    axis = min(1, input.ndim - 1)
    x = input.astype("float64").moveaxis(axis, -1)
    scale = paddle.ones(x.shape[-1:], "float64") if weight is None else weight.astype("float64")
    losses = (x.logsumexp(-1, keepdim=True) - x) * scale
    if target.is_floating_point():
        loss = (losses * target.astype("float64").moveaxis(axis, -1)).sum(-1)
        kept = counts = paddle.ones_like(loss)
    else:
        labels = paddle.where(target == ignore_index, paddle.zeros_like(target), target)
        loss = losses.take_along_axis(labels.unsqueeze(-1), -1).squeeze(-1)
        kept = (target != ignore_index).astype("float64")
        counts = kept * scale.gather(labels.flatten()).reshape(labels.shape)
    if label_smoothing:
        loss = (1 - label_smoothing) * loss + label_smoothing * losses.mean(-1)
    loss = loss * kept
    if reduction != "none":
        loss = loss.sum() / {"mean": counts.sum(), "sum": 1}[reduction]
    return loss.astype(input.dtype)


def adam(
    params, lr=1e-3, betas=(0.9, 0.999), eps=1e-8, weight_decay=0, amsgrad=False, maximize=False
):
    """torch.optim.Adam -> paddle.optimizer.Adam"""

    def make_optimizer(params):
        groups = params if isinstance(params[0], dict) else [{"params": params}]
        # Paddle ignores a group's "lr". Its "learning_rate" is a multiple of the optimizer's.
        groups = [dict(g, learning_rate=g.get("lr", lr) / lr) for g in groups]
        for g in groups:
            g["weight_decay"] = float(g.get("weight_decay", weight_decay))
            if maximize:
                for p in g["params"]:
                    p.register_hook(lambda gradient: -gradient)
        return paddle.optimizer.Adam(lr, *betas, eps, groups, amsgrad=amsgrad)

    return make_optimizer(params)
