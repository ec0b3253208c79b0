"""Average and power-average pooling layers."""

from opdiff.declare import port

from ..functional.pooling import WINDOW
from .common import NN, wraps

wraps("AvgPool1d", "avg_pool1d", f"({WINDOW})(input)")
wraps("AvgPool3d", "avg_pool3d", f"({WINDOW}, divisor_override=None)(input)")

for n, divisor in ((1, ""), (3, ", divisor_override=divisor_override")):
    port(
        f"{NN}.AvgPool{n}d",
        f"mindspore.nn.AvgPool{n}d",
        prescribed="$api(kernel_size, stride or kernel_size, 'pad', padding, ceil_mode, "
        f"count_include_pad{divisor})(input)",
    )
    port(
        f"{NN}.AvgPool{n}d",
        f"paddle.nn.AvgPool{n}D",
        prescribed="$api(kernel_size, stride, padding, ceil_mode=ceil_mode, "
        f"exclusive=not count_include_pad{divisor})(input)",
    )

for n in (1, 2, 3):
    wraps(f"AdaptiveAvgPool{n}d", f"adaptive_avg_pool{n}d", "(output_size)(input)")

POWER = "(norm_type, kernel_size, stride=None, ceil_mode=False)(input)"
wraps("LPPool1d", "lp_pool1d", POWER)
wraps("LPPool2d", "lp_pool2d", POWER)
