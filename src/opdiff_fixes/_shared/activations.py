"""Constants and argument checks of the activations."""

from __future__ import annotations

SELU_ALPHA = 1.6732632423543772
SELU_SCALE = 1.0507009873554805


def softmax_dim(dim: int | None, rank: int) -> int:
    """Without `dim` torch takes the first or second axis, where both targets take the last."""
    if dim is not None:
        return dim
    return 0 if rank in (0, 1, 3) else 1


def is_tanh(approximate: str) -> bool:
    if approximate not in ("none", "tanh"):
        raise ValueError(f"approximate must be 'none' or 'tanh', not {approximate}")
    return approximate == "tanh"


def check_slopes(lower: float, upper: float) -> None:
    if lower > upper:
        raise ValueError(f"lower ({lower}) must not be above upper ({upper})")
