"""What the cases of this family share."""

from typing import Any

from opdiff.declare import case, inputs_of

NN = "torch.nn"
WRITTEN_BACK = {
    "mindspore": "if inplace:\n    input[...] = y\ninput if inplace else y",
    "paddle": "paddle.assign(y, output=input) if inplace else y",
}
"""Ends a fix that has computed `y`, for a layer that takes `inplace`."""


def wraps(layer: str, function: str, signature: str, **options: Any) -> None:
    """A layer on the inputs of its function, whose module must have been imported."""
    case(f"{NN}.{layer}", signature, **options)(inputs_of(f"{NN}.functional.{function}"))
