"""Pooling over regions of a feature map."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import paddle
from paddle import Tensor
from paddle.vision import ops


def roi_align(
    input: Tensor,
    boxes: Tensor | Sequence[Tensor],
    output_size: Any,
    spatial_scale: float = 1.0,
    sampling_ratio: int = -1,
    aligned: bool = False,
) -> Tensor:
    size = tuple(output_size) if isinstance(output_size, list) else output_size

    def pool(corners: Tensor, counts: Tensor) -> Tensor:
        return ops.roi_align(input, corners, counts, size, spatial_scale, sampling_ratio, aligned)

    return _by_image(pool, boxes, input.shape[0])


def ps_roi_pool(
    input: Tensor, boxes: Tensor | Sequence[Tensor], output_size: Any, spatial_scale: float = 1.0
) -> Tensor:
    def pool(corners: Tensor, counts: Tensor) -> Tensor:
        # torch rounds after scaling, leaves a box's end out, and skips the last row and column.
        scaled = corners.detach() * spatial_scale
        start, end = (scaled.sign() * (scaled.abs() + 0.5).floor()).split(2, axis=1)
        rounded = paddle.concat([start, paddle.maximum(end - 1, start)], axis=1)
        return ops.psroi_pool(input[:, :, :-1, :-1], rounded, counts, output_size)

    return _by_image(pool, boxes, input.shape[0])


class RoIAlign(paddle.nn.Layer):
    def __init__(
        self, output_size: Any, spatial_scale: float, sampling_ratio: int, aligned: bool = False
    ) -> None:
        super().__init__()
        self.output_size = output_size
        self.spatial_scale = spatial_scale
        self.sampling_ratio = sampling_ratio
        self.aligned = aligned

    def forward(self, input: Tensor, rois: Tensor | Sequence[Tensor]) -> Tensor:
        return roi_align(
            input, rois, self.output_size, self.spatial_scale, self.sampling_ratio, self.aligned
        )


def _by_image(pool: Callable[[Tensor, Tensor], Tensor], boxes: Any, images: int) -> Tensor:
    """Paddle wants the boxes in the order of their images, and how many each image has."""
    if isinstance(boxes, (list, tuple)):
        counts = [paddle.shape(each)[0] for each in boxes]
        counts += [paddle.zeros_like(counts[0])] * (images - len(boxes))
        return pool(paddle.concat(boxes), paddle.stack(counts).astype(paddle.int32))
    owners = boxes[:, 0].astype(paddle.int64)
    order = paddle.argsort(owners)
    counts = paddle.bincount(owners, minlength=images).astype(paddle.int32)
    return pool(boxes[:, 1:].index_select(order), counts).index_select(paddle.argsort(order))
