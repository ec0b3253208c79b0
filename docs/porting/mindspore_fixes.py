"""The report's fixes, each pasted into a function that has torch's parameters."""

import mindspore
import numpy as np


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
    """torch.nn.Conv2d -> mindspore.nn.Conv2d"""
    if padding == "same":
        totals = np.multiply(dilation, np.subtract(kernel_size, 1))
    else:
        totals = np.multiply(2, 0 if padding == "valid" else padding)

    class Conv(mindspore.nn.Conv2d):
        sides = [int(n) for t in np.broadcast_to(totals, 2)[::-1] for n in (t // 2, t - t // 2)]
        mode = "constant" if padding_mode == "zeros" else padding_mode

        def construct(self, x):
            return super().construct(mindspore.ops.pad(x, self.sides, self.mode))

    layer = Conv(in_channels, out_channels, kernel_size, stride, "valid", 0, dilation, groups, bias)
    return layer


def batch_norm2d(num_features, eps=1e-5, momentum=0.1, affine=True, track_running_stats=True):
    """torch.nn.BatchNorm2d -> mindspore.nn.BatchNorm2d"""
    layer = mindspore.nn.BatchNorm2d(
        num_features,
        eps,
        1.0 - momentum,
        affine,
        use_batch_statistics=None if track_running_stats else True,
    ).set_train()
    # Statistics that are stored in float16 are never updated.
    for parameter in layer.get_parameters():
        parameter.set_dtype(mindspore.float32)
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
    """torch.nn.AvgPool2d -> mindspore.nn.AvgPool2d"""
    return mindspore.nn.AvgPool2d(
        kernel_size,
        stride or kernel_size,
        "pad",
        padding,
        ceil_mode,
        count_include_pad,
        divisor_override,
    )(input)


def layer_norm(normalized_shape, eps=1e-5, elementwise_affine=True, bias=True, input=None):
    """torch.nn.LayerNorm -> mindspore.nn.LayerNorm"""
    shape = [normalized_shape] if isinstance(normalized_shape, int) else normalized_shape
    axis = -1 if len(shape) == 1 else input.ndim - len(shape)
    layer = mindspore.nn.LayerNorm(shape, axis, axis, epsilon=eps)
    layer.gamma.requires_grad = elementwise_affine
    layer.beta.requires_grad = elementwise_affine and bias
    return layer


def cross_entropy(
    input, target, weight=None, ignore_index=-100, reduction="mean", label_smoothing=0.0
):
    """torch.nn.CrossEntropyLoss -> mindspore.nn.CrossEntropyLoss"""
    labels = target.astype(mindspore.int32) if target.dtype == mindspore.int64 else target
    return mindspore.nn.CrossEntropyLoss(weight, ignore_index, reduction, label_smoothing)(
        input, labels
    )


def adam(
    params, lr=1e-3, betas=(0.9, 0.999), eps=1e-8, weight_decay=0, amsgrad=False, maximize=False
):
    """torch.optim.Adam -> mindspore.nn.Adam"""

    def make_optimizer(params):
        class Adam(mindspore.experimental.optim.Adam):
            # The built-in kernel adds eps before the bias correction, and ignores amsgrad.
            def construct(self, gradients):
                assign = mindspore.ops.assign
                assign(self.state_step, self.state_step + 1)
                step = int(self.state_step)
                states = zip(gradients, self.exp_avg, self.exp_avg_sq, self.max_exp_avg_sq)
                for settings in self.param_groups:
                    beta1, beta2 = settings["betas"]
                    for p, (g, mean, square, largest) in zip(settings["params"], states):
                        g = (-g if settings["maximize"] else g) + settings["weight_decay"] * p
                        assign(mean, beta1 * mean + (1 - beta1) * g)
                        assign(square, beta2 * square + (1 - beta2) * g * g)
                        if settings["amsgrad"]:
                            assign(largest, mindspore.ops.maximum(largest, square))
                            square = largest
                        root = (square / (1 - beta2**step)).sqrt() + settings["eps"]
                        assign(p, p - settings["lr"] / (1 - beta1**step) * mean / root)

        return Adam(params, lr, betas, eps, weight_decay, amsgrad, maximize=maximize)

    return make_optimizer(params)
