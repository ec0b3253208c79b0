"""torch's arguments and attributes of the layers that convolve, pool and resize.

Each class is mixed in ahead of a target's base class.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .windows import (
    Axes,
    Size,
    area,
    convolution_sides,
    last_axis_first,
    per_axis,
    pooling_window,
    spans,
    transposed_lengths,
)


class Convolving:
    _rank: int
    transposed = False

    def _configure(
        self,
        channels: tuple[int, int],
        kernel_size: Size,
        stride: Size,
        padding: Size | str,
        dilation: Size,
        groups: int,
        padding_mode: str,
        output_padding: Size = 0,
    ) -> None:
        modes = ("zeros",) if self.transposed else ("zeros", "reflect", "replicate", "circular")
        if padding_mode not in modes:
            raise ValueError(f"padding_mode must be one of {modes}, not {padding_mode!r}")
        if groups < 1 or channels[0] % groups or channels[1] % groups:
            raise ValueError(f"groups of {groups} must divide the channels, which are {channels}")
        self.in_channels, self.out_channels = channels
        self.groups, self.padding_mode = groups, padding_mode
        self.kernel_size = per_axis(kernel_size, self._rank, "kernel_size")
        self.stride = per_axis(stride, self._rank, "stride")
        self.dilation = per_axis(dilation, self._rank, "dilation")
        self.output_padding = per_axis(output_padding, self._rank, "output_padding", 0)
        is_named = isinstance(padding, str) and not self.transposed
        self.padding: Any = padding if is_named else per_axis(padding, self._rank, "padding", 0)
        sides = convolution_sides(padding, spans(self.kernel_size, self.dilation), self.stride)
        self._amounts = last_axis_first(sides)
        if any(n >= max(ends) for n, *ends in zip(self.output_padding, self.stride, self.dilation)):
            raise ValueError("output_padding must be smaller than the stride or the dilation")

    def _weight_shape(self) -> Axes:
        channels = self.out_channels, self.in_channels
        whole, grouped = channels[::-1] if self.transposed else channels
        return (whole, grouped // self.groups, *self.kernel_size)

    def _bound(self) -> float:
        """Of the uniform distribution of a new weight and bias."""
        return float(max(area(self._weight_shape()[1:]), 1) ** -0.5)

    def _extra(self, shape: Sequence[int], output_size: Sequence[int] | None) -> Axes:
        """The output padding of a transposed convolution that gives `output_size`."""
        if output_size is None:
            return self.output_padding
        rank, reach = self._rank, spans(self.kernel_size, self.dilation)
        if len(output_size) not in (rank, len(shape)):
            raise ValueError(f"output_size must have {rank} or {len(shape)} entries")
        least = transposed_lengths(shape[-rank:], reach, self.stride, self.padding, (0,) * rank)
        extra = tuple([size - n for size, n in zip(output_size[-rank:], least)])
        for more, step in zip(extra, self.stride):
            if more < 0 or more >= step:
                raise ValueError(f"output_size must be less than a stride above {least}")
        return extra


class AveragePooling:
    def __init__(
        self,
        kernel_size: Size,
        stride: Size | None = None,
        padding: Size = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
        divisor_override: int | None = None,
    ) -> None:
        super().__init__()
        self.kernel_size, self.padding = kernel_size, padding
        self.stride = kernel_size if stride is None else stride
        self.ceil_mode, self.count_include_pad = ceil_mode, count_include_pad
        self.divisor_override = divisor_override

    def _options(self) -> tuple[Size, Size, Size, bool, bool]:
        return self.kernel_size, self.stride, self.padding, self.ceil_mode, self.count_include_pad


class AveragePooling1d(AveragePooling):
    def __init__(
        self,
        kernel_size: Size,
        stride: Size | None = None,
        padding: Size = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
    ) -> None:
        kernel, steps, pads = pooling_window(1, kernel_size, stride, padding)
        super().__init__(kernel, steps, pads, ceil_mode, count_include_pad)


class AdaptivePooling:
    def __init__(self, output_size: int | Sequence[int | None]) -> None:
        super().__init__()
        self.output_size: Any = output_size


class MaxPooling:
    def __init__(
        self,
        kernel_size: Size,
        stride: Size | None = None,
        padding: Size = 0,
        dilation: Size = 1,
        return_indices: bool = False,
        ceil_mode: bool = False,
    ) -> None:
        super().__init__()
        self.kernel_size, self.padding, self.dilation = kernel_size, padding, dilation
        self.stride = kernel_size if stride is None else stride
        self.return_indices, self.ceil_mode = return_indices, ceil_mode

    def _options(self) -> tuple[Size, Size, Size, Size, bool, bool]:
        window = self.kernel_size, self.stride, self.padding, self.dilation
        return (*window, self.ceil_mode, self.return_indices)


class Resizing:
    def __init__(
        self,
        size: Size | None = None,
        scale_factor: float | Sequence[float] | None = None,
        mode: str = "nearest",
        align_corners: bool | None = None,
        recompute_scale_factor: bool | None = None,
    ) -> None:
        super().__init__()
        self.size, self.scale_factor, self.mode = size, scale_factor, mode
        self.align_corners, self.recompute_scale_factor = align_corners, recompute_scale_factor

    def _options(self) -> tuple[Any, Any, str, bool | None, bool | None]:
        extent = self.size, self.scale_factor
        return (*extent, self.mode, self.align_corners, self.recompute_scale_factor)
