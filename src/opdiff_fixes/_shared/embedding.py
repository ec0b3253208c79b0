"""The argument checks of an embedding table."""

from __future__ import annotations

from collections.abc import Sequence


def padding_row(padding_idx: int | None, rows: int) -> int | None:
    """Counted from the start."""
    if padding_idx is None:
        return None
    if padding_idx < -rows or padding_idx >= rows:
        raise ValueError(f"padding_idx must be within the {rows} rows, but got {padding_idx}")
    return padding_idx % rows


def check_table(shape: Sequence[int], rows: int, width: int) -> None:
    if tuple(shape) != (rows, width):
        raise ValueError(f"the weight must have shape {(rows, width)}, not {tuple(shape)}")
