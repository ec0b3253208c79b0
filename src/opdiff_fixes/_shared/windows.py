"""Where the windows of a convolution or a pooling lie. Plain enough for both compilers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Union

Size = Union[int, Sequence[int]]
Axes = tuple[int, ...]


def per_axis(value: Any, rank: int, name: str, least: int = 1) -> Axes:
    """An argument such as `stride`, with one entry for each axis."""
    if isinstance(value, int) and value >= least:
        return (value,) * rank
    given = value if isinstance(value, (tuple, list)) else (value,)
    entries = tuple([int(entry) for entry in given])
    if len(entries) not in (1, rank) or min(entries) < least:
        raise ValueError(f"{name} must be one or {rank} ints of at least {least}, not {value}")
    return entries * rank if len(entries) == 1 else entries


def lacks_batch(ndim: int, rank: int) -> bool:
    if ndim not in (rank + 1, rank + 2):
        raise ValueError(f"the input must have {rank + 1} or {rank + 2} axes, not {ndim}")
    return ndim == rank + 1


def spans(kernel: Sequence[int], dilation: Axes) -> Axes:
    return tuple([gap * (k - 1) + 1 for k, gap in zip(kernel, dilation)])


def convolution_sides(padding: Size | str, reach: Axes, stride: Axes) -> Axes:
    """What is added before and after each axis, the first axis first. `reach` is from `spans`."""
    rank = len(reach)
    if not isinstance(padding, str):
        totals = [2 * amount for amount in per_axis(padding, rank, "padding", 0)]
    elif padding == "valid":
        totals = [0] * rank
    elif padding == "same" and max(stride) == 1:
        totals = [span - 1 for span in reach]
    else:
        raise ValueError(f"padding may be 'valid', or 'same' with a stride of 1, not '{padding}'")
    sides: Axes = ()
    for total in totals:
        sides += (total // 2, total - total // 2)
    return sides


def last_axis_first(sides: Axes) -> Axes:
    """The order that `pad` takes."""
    amounts: Axes = ()
    for at in range(0, len(sides), 2):
        amounts = sides[at : at + 2] + amounts
    return amounts


def check_fits(lengths: Sequence[Any], reach: Axes, before: Axes, after: Axes) -> None:
    """A length that is not known while compiling passes."""
    for n, span, first, last in zip(lengths, reach, before, after):
        if isinstance(n, int) and 0 <= n < span - first - last:
            raise ValueError(f"a window of {reach} exceeds the padded input of {lengths}")


def transposed_lengths(
    lengths: Sequence[int], reach: Axes, stride: Axes, padding: Axes, extra: Axes
) -> Axes:
    axes = zip(lengths, reach, stride, padding, extra)
    return tuple([(n - 1) * step + span - 2 * pad + more for n, span, step, pad, more in axes])


def pooling_window(
    rank: int, kernel_size: Size, stride: Size | None, padding: Size
) -> tuple[Axes, Axes, Axes]:
    kernel = per_axis(kernel_size, rank, "kernel_size")
    left_out = stride is None or (isinstance(stride, (tuple, list)) and len(stride) == 0)
    steps = kernel if left_out else per_axis(stride, rank, "stride")
    pads = per_axis(padding, rank, "padding", 0)
    for k, pad in zip(kernel, pads):
        if 2 * pad > k:
            raise ValueError(f"padding of {pads} exceeds half of a kernel of {kernel}")
    return kernel, steps, pads


def pooled_lengths(
    lengths: Sequence[int], reach: Axes, stride: Axes, padding: Axes, ceil_mode: bool
) -> Axes:
    """Under `ceil_mode`, torch drops a last window that would start beyond the input."""
    counts: Axes = ()
    for n, span, step, pad in zip(lengths, reach, stride, padding):
        count = (n + 2 * pad - span + (step - 1 if ceil_mode else 0)) // step + 1
        if ceil_mode and (count - 1) * step >= n + pad:
            count -= 1
        if count < 1:
            raise ValueError(f"a window of {reach} exceeds the padded input of {lengths}")
        counts += (count,)
    return counts


def rounding(
    lengths: Sequence[int], reach: Axes, stride: Axes, padding: Axes, ceil_mode: bool
) -> str:
    """Whether plain rounding "down" or "up" gives torch's windows on every axis, or "neither"."""
    if not ceil_mode:
        check_fits(lengths, reach, padding, padding)
        return "down"
    counts = pooled_lengths(lengths, reach, stride, padding, True)
    down, up = True, True
    for count, n, span, step, pad in zip(counts, lengths, reach, stride, padding):
        down = down and count == (n + 2 * pad - span) // step + 1
        up = up and count == (n + 2 * pad - span + step - 1) // step + 1
    return "down" if down else "up" if up else "neither"


def covering_sides(lengths: Sequence[int], kernel: Axes, stride: Axes, padding: Axes) -> Axes:
    """The padding under which every window of `ceil_mode` is whole."""
    counts = pooled_lengths(lengths, kernel, stride, padding, True)
    sides: Axes = ()
    for count, n, k, step, pad in zip(counts, lengths, kernel, stride, padding):
        sides += (pad, max((count - 1) * step + k - n - pad, 0))
    return sides


def area(kernel: Axes) -> int:
    total = 1
    for k in kernel:
        total *= k
    return total


def adaptive_lengths(lengths: Sequence[int], output_size: Any) -> Axes:
    """None keeps an axis's length."""
    rank = len(lengths)
    given = output_size if isinstance(output_size, (tuple, list)) else (output_size,) * rank
    if len(given) != rank:
        raise ValueError(f"output_size must have {rank} entries, not {output_size}")
    for size in given:
        if isinstance(size, int) and size < 0:
            raise ValueError(f"output_size must not be negative, but is {output_size}")
    return tuple([n if size is None else size for n, size in zip(lengths, given)])
