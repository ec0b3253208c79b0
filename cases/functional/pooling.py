"""Average and power-average pooling."""

from collections.abc import Callable

import numpy as np

from opdiff.declare import OMIT, Call, Draw, Tensor, case, dtypes, edge, invalid, port

from .common import F, images
from .windows import adaptive_size, padding, window


def average_pool(rank: int) -> Callable[[Draw], Call]:
    def generate(draw: Draw) -> Call:
        x = images(draw, rank, (*dtypes.FLOATS, "int64"))
        divisors = [OMIT, 5, 1, edge(-2), invalid(0)]
        return Call(
            input=x,
            **window(draw, x.shape[-rank:]),
            padding=padding(draw, rank),
            count_include_pad=draw.flag("count_include_pad"),
            divisor_override=draw.pick("divisor_override", divisors) if rank > 1 else OMIT,
        )

    return generate


WINDOW = "kernel_size, stride=None, padding=0, ceil_mode=False, count_include_pad=True"
POOL_1D_PAGE = Call(
    input=Tensor(np.arange(1, 8, dtype="float32").reshape(1, 1, 7), "float32"),
    kernel_size=3,
    stride=2,
)
LAYER_PAGE = Call(
    input=Tensor(np.array([[[[1, 0, 1], [0, 1, 1]]]], "float32"), "float32"),
    kernel_size=1,
    stride=1,
)
case(f"{F}.avg_pool1d", f"(input, {WINDOW})", examples={"from MindSpore's page": POOL_1D_PAGE})(
    average_pool(1)
)
case(f"{F}.avg_pool2d", f"(input, {WINDOW}, divisor_override=None)")(average_pool(2))
case(f"{F}.avg_pool3d", f"(input, {WINDOW}, divisor_override=None)")(average_pool(3))
case(
    "torch.nn.AvgPool2d",
    f"({WINDOW}, divisor_override=None)(input)",
    examples={"from MindSpore's page": LAYER_PAGE},
)(average_pool(2))

for name, divisor in (("avg_pool1d", False), ("avg_pool2d", True), ("avg_pool3d", True)):
    port(
        f"{F}.{name}",
        f"mindspore.ops.{name}",
        prescribed=f"mindspore.ops.{name}(input, kernel_size, stride or kernel_size, padding, "
        f"ceil_mode, count_include_pad{', divisor_override or 0' * divisor})",
    )
    port(
        f"{F}.{name}",
        f"paddle.nn.functional.{name}",
        prescribed=f"paddle.nn.functional.{name}(input, kernel_size, stride, padding, "
        "ceil_mode=ceil_mode, exclusive=not count_include_pad"
        f"{', divisor_override=divisor_override' * divisor})",
    )
port(
    "torch.nn.AvgPool2d",
    "mindspore.nn.AvgPool2d",
    prescribed="mindspore.nn.AvgPool2d(kernel_size, stride or kernel_size, 'pad', padding, "
    "ceil_mode, count_include_pad, divisor_override)(input)",
)
# Under ceil_mode Paddle has other windows and divisors, so it is left only the plain pooling.
port(
    "torch.nn.AvgPool2d",
    ("paddle.nn.AvgPool2D", "paddle.compat.nn.AvgPool2d"),
    prescribed="paddle.nn.AvgPool2D(kernel_size, stride, padding, ceil_mode, "
    "not count_include_pad, divisor_override)(input)",
)


def adaptive_average_pool(rank: int) -> Callable[[Draw], Call]:
    def generate(draw: Draw) -> Call:
        x = images(draw, rank)
        return Call(input=x, output_size=adaptive_size(draw, x.shape[-rank:], allow_none=rank > 1))

    return generate


ADAPTIVE = "(input, output_size)"
case((f"{F}.adaptive_avg_pool1d", "torch.adaptive_avg_pool1d"), ADAPTIVE)(adaptive_average_pool(1))
case(f"{F}.adaptive_avg_pool2d", ADAPTIVE)(adaptive_average_pool(2))
case(f"{F}.adaptive_avg_pool3d", ADAPTIVE)(adaptive_average_pool(3))


def power_pool(rank: int) -> Callable[[Draw], Call]:
    def generate(draw: Draw) -> Call:
        x = images(draw, rank)
        norm_type = draw.pick("norm_type", [2.0, 2, 1, 3, 1.5, edge(-1.0), invalid(0)])
        return Call(input=x, norm_type=norm_type, **window(draw, x.shape[-rank:]))

    return generate


POWER = "(input, norm_type, kernel_size, stride=None, ceil_mode=False)"
case(f"{F}.lp_pool1d", POWER)(power_pool(1))
case(f"{F}.lp_pool2d", POWER)(power_pool(2))
