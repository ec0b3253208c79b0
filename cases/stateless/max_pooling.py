"""Max pooling layers and their inverses."""

from typing import Any

from opdiff.declare import policy, port, recipe

from ..functional.max_pooling import INDICES, selected
from .common import NN, wraps

WINDOW = "kernel_size, stride=None, padding=0"

for n in (1, 2, 3):
    judged: dict[str, Any] = {"policy": policy.EXACT, "synonyms": INDICES, "view": selected(n)}
    wraps(
        f"MaxPool{n}d",
        f"max_pool{n}d",
        f"({WINDOW}, dilation=1, return_indices=False, ceil_mode=False)(input)",
        **judged,
    )
    wraps(
        f"AdaptiveMaxPool{n}d",
        f"adaptive_max_pool{n}d",
        "(output_size, return_indices=False)(input)",
        **judged,
    )
    wraps(
        f"MaxUnpool{n}d",
        f"max_unpool{n}d",
        f"({WINDOW})(input, indices, output_size)",
        policy=policy.EXACT,
    )
    port(
        f"{NN}.MaxPool{n}d",
        f"mindspore.nn.MaxPool{n}d",
        fix="""
        pool = $api(
            kernel_size, stride or kernel_size, "pad", padding, dilation, return_indices, ceil_mode
        )
        # Among integers, the kernel starts its search from 0.
        y = pool(input if input.is_floating_point() else input.astype(mindspore.float64))
        (y[0].astype(input.dtype), y[1]) if return_indices else y.astype(input.dtype)
        """,
    )
    port(
        f"{NN}.MaxPool{n}d",
        f"paddle.nn.MaxPool{n}D",
        fix=f"""
        pool = $api(
            kernel_size, stride, padding, return_mask=return_indices, ceil_mode=ceil_mode
        )
        assert np.all(np.equal(dilation, 1)), "Paddle's pooling has no dilation"
        # Paddle keeps a last window that starts beyond the input.
        counts = np.ceil(np.add(input.shape[-{n}:], padding) / (stride or kernel_size))
        kept = (..., *(slice(int(count)) for count in counts))
        y = pool(input)
        (y[0][kept], y[1][kept]) if return_indices else y[kept]
        """,
    )
    recipe(
        f"{NN}.MaxUnpool{n}d",
        "paddle",
        f"""
        size = output_size and output_size[-{n}:]
        unpool = paddle.nn.functional.max_unpool{n}d
        unpool(input, indices, kernel_size, stride, padding, output_size=size)
        """,
    )

for n in (2, 3):
    wraps(
        f"FractionalMaxPool{n}d",
        f"fractional_max_pool{n}d",
        "(kernel_size, output_size=None, output_ratio=None, return_indices=False, "
        "_random_samples=None)(input)",
        policy=policy.RANDOM,
        synonyms=INDICES,
        view="np.stack(result) if return_indices else result",
    )
