"""Operators over boxes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import mindspore
import numpy as np
from mindspore import Tensor, ops


def nms(boxes: Tensor, scores: Tensor, iou_threshold: float) -> Tensor:
    if boxes.shape[0] == 0:
        return ops.zeros((0,), mindspore.int64)
    # The kernel's indices are right only for boxes that are sorted already.
    scores, order = ops.sort(scores, descending=True)
    rows = ops.cat([boxes[order], ops.expand_dims(scores, 1)], 1)
    kept = ops.NMSWithMask(float(iou_threshold))(rows)[2]
    return ops.masked_select(order.astype(mindspore.int64), kept)


def roi_align(
    input: Tensor,
    boxes: Tensor | Sequence[Tensor],
    output_size: Any,
    spatial_scale: float = 1.0,
    sampling_ratio: int = -1,
    aligned: bool = False,
) -> Tensor:
    """Without a `sampling_ratio`, the boxes' sizes are read on the host, so it does not compile."""
    height, width = (output_size, output_size) if isinstance(output_size, int) else output_size
    rois = ops.stop_gradient(_numbered(boxes))
    if rois.shape[0] == 0:
        return ops.zeros((0, input.shape[1], height, width), input.dtype)
    start = rois[:, 1:3] * spatial_scale - (0.5 if aligned else 0.0)
    sides = (rois[:, 3:] - rois[:, 1:3]) * spatial_scale
    sides = sides if aligned else ops.clamp(sides, min=1.0)
    # The gradient is right only with `roi_end_mode=1`, which adds 1 to a box's end.
    rois = ops.cat([rois[:, :1], start, start + sides - 1], 1)
    if sampling_ratio > 0:
        return ops.ROIAlign(height, width, 1.0, sampling_ratio, 1)(input, rois)
    return _adaptively(input, rois, sides, height, width)


def _numbered(boxes: Any) -> Tensor:
    """Each row starts with the number of its image."""
    if isinstance(boxes, Tensor):
        return boxes
    numbers = [ops.full((each.shape[0], 1), at, dtype=each.dtype) for at, each in enumerate(boxes)]
    return ops.cat([ops.cat(numbers), ops.cat(boxes)], 1)


def _adaptively(input: Tensor, rois: Tensor, sides: Tensor, height: int, width: int) -> Tensor:
    """MindSpore counts a bin's samples otherwise, so boxes are pooled in groups of one count."""
    lengths = sides.asnumpy()
    counts = np.ceil(lengths / np.array([width, height], lengths.dtype)).clip(1).astype(int)
    groups, parts = [], []
    for across, down in np.unique(counts, axis=0).tolist():
        members = np.flatnonzero((counts == (across, down)).all(1))
        sample = ops.ROIAlign(height * down, width * across, 1.0, 1, 1)
        points = sample(input, ops.gather(rois, Tensor(members), 0))
        parts.append(points.reshape(len(members), -1, height, down, width, across).mean((3, 5)))
        groups.append(members)
    return ops.gather(ops.cat(parts), Tensor(np.argsort(np.concatenate(groups))), 0)
