"""What the cases of this family share."""

from typing import Any

from opdiff.declare import case, inputs_of

NN = "torch.nn"


def wraps(layer: str, function: str, signature: str, **options: Any) -> None:
    """A layer on the inputs of its function, whose module must have been imported."""
    case(f"{NN}.{layer}", signature, **options)(inputs_of(f"{NN}.functional.{function}"))
