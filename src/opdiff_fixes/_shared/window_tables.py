"""Positions and divisors for the poolings that no native kernel does. Only shapes go in."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from .windows import Axes, area, pooled_lengths, spans


def average_factors(
    lengths: Sequence[int], kernel: Axes, stride: Axes, padding: Axes, count_include_pad: bool
) -> Any:
    """They turn means over whole windows into torch's, which never count what `ceil_mode` adds."""
    counts = pooled_lengths(lengths, kernel, stride, padding, True)
    counted = []
    for count, n, k, step, pad in zip(counts, lengths, kernel, stride, padding):
        starts, margin = np.arange(count) * step - pad, pad if count_include_pad else 0
        counted.append(np.minimum(starts + k, n + margin) - np.maximum(starts, -margin))
    return area(kernel) / functools.reduce(np.multiply.outer, counted)


def window_places(
    lengths: Sequence[int],
    kernel: Axes,
    stride: Axes,
    padding: Axes,
    dilation: Axes,
    ceil_mode: bool,
) -> list[Any]:
    """For each axis, the positions in one window after another.

    One that lies in the padding repeats a neighbour, which leaves the window's maximum as it is.
    """
    counts = pooled_lengths(lengths, spans(kernel, dilation), stride, padding, ceil_mode)
    tables = []
    for count, n, k, step, pad, gap in zip(counts, lengths, kernel, stride, padding, dilation):
        starts = np.arange(count, dtype="int64")[:, None] * step - pad
        first, last = np.maximum(-(starts // gap), 0), (n - 1 - starts) // gap
        if (first > last).any():
            raise NotImplementedError("a dilated window lies wholly in the padding")
        tables.append((starts + gap * np.arange(k).clip(first, last)).ravel())
    return tables
