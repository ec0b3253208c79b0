"""Convolutions, pooling, resampling and padding."""

from opdiff.declare import port

from .common import MINDSPORE, PADDLE

for n in (1, 2, 3):
    for name in (f"conv{n}d", f"max_pool{n}d"):
        port(f"torch.{name}", f"{PADDLE}.nn.functional.{name}")
    # As in Paddle's table, the layer that is told its input's channels stands for the lazy one.
    port(
        f"torch.nn.LazyConv{n}d",
        f"{PADDLE}.nn.Conv{n}d",
        call=f"""
        layer = $api(input.shape[{-n - 1}], out_channels, kernel_size, $rest)
        layer(input)
        """,
    )
port("torch.max_pool2d", f"{MINDSPORE}.nn.functional.max_pool2d")
