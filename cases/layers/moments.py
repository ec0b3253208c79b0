"""The inputs and arguments that the normalisation layers share."""

from collections.abc import Mapping
from typing import Any

from opdiff.declare import OMIT, Draw, Tensor, Use, dtypes, fills

# Near 1 the variance is below the usual eps, so its size and place show.
VALUES = (fills.DISTINCT, fills.NEAR_ONE, fills.NEAR_HUNDRED, fills.SMALL, fills.NAN_INSIDE)
MINDSPORE_NAMES = {
    "weight": "gamma",
    "bias": "beta",
    "running_mean": "moving_mean",
    "running_var": "moving_variance",
}

# The call that gives a lazy layer its size must not count as a training step.
LAZY_SCRIPT = """
layer = $api($rest).eval()
layer(input)
"""
LAZY_USES = tuple(use for use in Use if use is not Use.AS_BUILT)


def features(draw: Draw, channels: int, others: Mapping[str, Any]) -> Tensor:
    """`others` is a menu of shapes without the channel axis."""
    batch, *positions = draw.pick("input.shape", others, "shape")
    shape = (batch, channels, *positions)
    return draw.tensor("input", dtype=dtypes.FLOATS, shape=shape, values=VALUES)


def eps(draw: Draw) -> Any:
    return draw.pick("eps", [OMIT, 1e-5, 1e-12, 0.5])


def running(draw: Draw, *more_momenta: None) -> dict[str, Any]:
    return {
        "eps": eps(draw),
        "momentum": draw.pick("momentum", [OMIT, 0.1, 0.01, 1.0, *more_momenta]),
        "affine": draw.flag("affine"),
        "track_running_stats": draw.flag("track_running_stats"),
    }
