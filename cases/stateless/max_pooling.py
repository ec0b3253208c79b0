"""Max pooling layers and their inverses."""

from typing import Any

from opdiff.declare import policy, recipe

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
