"""Convolutions, pooling, resampling and padding."""

from table import timed

F = "nn.functional"
SIGNAL = "floats(B, C, 16 * T)"

timed(
    "nn.Conv1d",
    "(C, C, 3, 2, bias=False)(signal)",
    paddle=".nn.Conv1D(C, C, 3, 2, bias=False)(signal)",
    mindspore=".nn.Conv1d(C, C, 3, 2, 'valid')(signal)",
    signal=SIGNAL,
)
timed(
    "nn.Conv2d",
    "(C, C, 3, padding=1)(images)",
    paddle=".nn.Conv2D(C, C, 3, padding=1)(images)",
    mindspore=".nn.Conv2d(C, C, 3, 1, 'pad', 1, has_bias=True)(images)",
)
timed(
    "nn.ConvTranspose2d",
    "(C, C, 2, 2)(images)",
    paddle=".nn.Conv2DTranspose(C, C, 2, 2)(images)",
    mindspore=".nn.Conv2dTranspose(C, C, 2, 2, 'valid', has_bias=True)(images)",
)
timed(
    f"{F}.conv1d",
    "(signal, weight, bias, 1, 8, 1, 2)",
    paddle=f".{F}.conv1d(signal, weight, bias, 1, 8, 1, 2)",
    mindspore=".ops.conv1d(signal, weight, bias, 1, 'pad', 8, 1, 2)",
    signal=SIGNAL,
    weight="floats(C, C // 2, 16)",
    bias="floats(C)",
)
timed(
    f"{F}.conv2d",
    "(images, weight, bias, 1, 1, 1, 2)",
    paddle=f".{F}.conv2d(images, weight, bias, 1, 1, 1, 2)",
    mindspore=".ops.conv2d(images, weight, bias, 1, 'pad', 1, 1, 2)",
    weight="floats(C, C // 2, 3, 3)",
    bias="floats(C)",
)
timed(
    f"{F}.unfold",
    "(columns, [9, 1], padding=[4, 0])",
    paddle=f".{F}.unfold(columns, [9, 1], paddings=[4, 0])",
    mindspore=".ops.unfold(columns, [9, 1], padding=[4, 0])",
    columns="floats(B, H // 2, T, 1)",
)
timed(
    "nn.AvgPool2d",
    "(3, 2, padding=1)(images)",
    paddle=".nn.AvgPool2D(3, 2, 1, exclusive=False)(images)",
    mindspore=".nn.AvgPool2d(3, 2, 'pad', 1)(images)",
)
timed(
    "nn.MaxPool2d",
    "(3, 2, 1)(images)",
    paddle=".nn.MaxPool2D(3, 2, 1)(images)",
    mindspore=".nn.MaxPool2d(3, 2, 'pad', 1)(images)",
)
timed(
    f"{F}.max_pool2d",
    "(images, 1, 2)",
    paddle=f".{F}.max_pool2d(images, 1, 2)",
    mindspore=".nn.MaxPool2d(1, 2)(images)",
)
timed(
    "nn.AdaptiveAvgPool1d",
    "(1)(signal)",
    paddle=".nn.AdaptiveAvgPool1D(1)(signal)",
    mindspore=".nn.AdaptiveAvgPool1d(1)(signal)",
    signal=SIGNAL,
)
timed(
    "nn.AdaptiveAvgPool2d",
    "(1)(images)",
    paddle=".nn.AdaptiveAvgPool2D(1)(images)",
    mindspore=".nn.AdaptiveAvgPool2d(1)(images)",
)
timed(
    f"{F}.adaptive_avg_pool2d",
    "(images, (1, 1))",
    paddle=f".{F}.adaptive_avg_pool2d(images, (1, 1))",
    mindspore=".ops.adaptive_avg_pool2d(images, (1, 1))",
)
timed(
    f"{F}.interpolate",
    "(images, (2 * S, 2 * S), mode='nearest')",
    paddle=f".{F}.interpolate(images, (2 * S, 2 * S))",
    mindspore=".ops.interpolate(images, (2 * S, 2 * S))",
)
timed(f"{F}.pad", "(x, (0, 1))", paddle=f".{F}.pad(x, (0, 1))", mindspore=".ops.pad(x, (0, 1))")
