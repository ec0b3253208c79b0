"""The arguments that losses have in common."""

from __future__ import annotations


def reduction_of(size_average: bool | None, reduce: bool | None, reduction: str) -> str:
    """Either of the two deprecated flags overrides `reduction`."""
    if size_average is None and reduce is None:
        if reduction not in ("mean", "sum", "none"):
            raise ValueError(f"{reduction} is not a valid value for reduction")
        return reduction
    if reduce is not None and not reduce:
        return "none"
    return "mean" if size_average is None or size_average else "sum"


def check_smoothing(label_smoothing: float) -> None:
    if label_smoothing < 0 or label_smoothing > 1:
        raise ValueError(f"label_smoothing must be between 0 and 1, not {label_smoothing}")


def check_class_weights(shape: tuple[int, ...], classes: int) -> None:
    if shape != (classes,):
        raise ValueError(f"weight must have one entry for each of the {classes} classes")


def check_beta(beta: float) -> None:
    if beta < 0:
        raise ValueError(f"beta must not be negative, and is {beta}")
