"""Operators over boxes: pooling of regions, and non-maximum suppression."""

from typing import Any

import numpy as np

from opdiff.declare import OMIT, Call, Draw, Tensor, case, dtypes, edge, fills, helper, policy, port

OPS = "torchvision.ops"
FLOATS = dtypes.FLOATS[:3]

BOXES: dict[str, Any] = {
    "lie inside": [[0.7, 1.2, 6.3, 5.9], [2.2, 0.4, 8.1, 3.3], [1.3, 2.1, 4.4, 6.2]],
    "are whole numbers": [[0, 0, 6, 4], [2, 1, 8, 6], [1, 2, 4, 5]],
    "are halves": [[0.5, 1.5, 6.5, 4.5], [2.5, 0.5, 7.5, 3.5], [1.5, 2.5, 4.5, 5.5]],
    "are under a pixel wide": [[1.2, 1.3, 1.6, 1.9], [4.1, 2.2, 4.4, 6.1], [3.1, 3.2, 6.9, 3.4]],
    "leave the image": [[-2.3, -1.7, 4.2, 3.1], [5.2, 3.3, 13.4, 11.1], [-3.1, 2.2, 12.2, 5.3]],
    "have no area": edge([[2, 3, 2, 3], [4.2, 1.1, 4.2, 5.3], [0, 0, 0, 0]]),
}
"""As (x1, y1, x2, y2), in a feature map 8 high and 10 wide."""

helper('''
def boxes_and_counts(boxes):
    """torch takes a list with the boxes of each image. Paddle takes them joined, with counts."""
    return paddle.concat(boxes), paddle.to_tensor([len(each) for each in boxes], "int32")
''')


def regions(draw: Draw, name: str, optional: bool = True, channels: int = 2) -> dict[str, Any]:
    """A batch of two feature maps, the boxes of each, and how the two are scaled."""
    fill = (fills.DISTINCT, fills.TIES, fills.NAN_INSIDE)
    x = draw.tensor("input", dtype=FLOATS, shape=(2, channels, 8, 10), values=fill)
    scale = draw.pick("spatial_scale", [OMIT] * optional + [1.0, 0.25])
    rows = np.array(draw.pick(name, BOXES)) * (4 if scale == 0.25 else 1)
    shares = {"are in both images": 2, "are all in the second image": 0}
    parts = np.split(rows, [draw.pick(f"{name}.images", shares, "data")])
    return {
        "input": x,
        name: [Tensor(dtypes.rounded(part, x.dtype), x.dtype) for part in parts],
        "output_size": draw.pick("output_size", {"is a pair": (2, 3), "is an int": 2, "is 1": 1}),
        "spatial_scale": scale,
    }


@case(
    f"{OPS}.roi_align",
    "(input, boxes, output_size, spatial_scale=1.0, sampling_ratio=-1, aligned=False)",
    policy=policy.ACCUMULATED,
)
def roi_align(draw: Draw) -> Call:
    return Call(
        **regions(draw, "boxes"),
        sampling_ratio=draw.pick("sampling_ratio", [2, OMIT, -1, 1]),
        aligned=draw.pick("aligned", [False, OMIT, True]),
    )


@case(
    f"{OPS}.RoIAlign",
    "(output_size, spatial_scale, sampling_ratio, aligned=False)(input, rois)",
    policy=policy.ACCUMULATED,
)
def roi_align_layer(draw: Draw) -> Call:
    return Call(
        **regions(draw, "rois", optional=False),
        sampling_ratio=draw.pick("sampling_ratio", [-1, 2]),
        aligned=draw.pick("aligned", [False, OMIT, True]),
    )


FUNCTION = "$api(input, *boxes_and_counts(boxes), $rest)"
port(f"{OPS}.roi_align", "paddle.*", call=FUNCTION)
port(
    f"{OPS}.RoIAlign",
    "paddle.*",
    call="""
    # torch requires `sampling_ratio`. Paddle's layer has none, and samples as -1 does.
    more = {} if sampling_ratio == -1 else {"sampling_ratio": sampling_ratio}
    apply = $api(output_size, spatial_scale, **more)
    apply(input, *boxes_and_counts(rois), $given(aligned))
    """,
)
port(
    f"{OPS}.roi_align",
    "mindspore.ops.ROIAlign",
    call="""
    pad = mindspore.ops.pad
    rois = mindspore.ops.cat([pad(b, (1, 0), value=at) for at, b in enumerate(boxes) if len(b)])
    height, width = (output_size, output_size) if isinstance(output_size, int) else output_size
    options = dict($given(sample_num=sampling_ratio, roi_end_mode=int(aligned)))
    $api(height, width, spatial_scale, **options)(input, rois)
    """,
)


@case(f"{OPS}.roi_pool", "(input, boxes, output_size, spatial_scale=1.0)", policy=policy.EXACT)
def roi_pool(draw: Draw) -> Call:
    return Call(**regions(draw, "boxes"))


@case(f"{OPS}.RoIPool", "(output_size, spatial_scale)(input, rois)", policy=policy.EXACT)
def roi_pool_layer(draw: Draw) -> Call:
    return Call(**regions(draw, "rois", optional=False))


@case(
    f"{OPS}.ps_roi_pool",
    "(input, boxes, output_size, spatial_scale=1.0)",
    policy=policy.ACCUMULATED,
)
def ps_roi_pool(draw: Draw) -> Call:
    # Each bin has channels of its own.
    return Call(**regions(draw, "boxes", channels=12))


port(f"{OPS}.roi_pool", "paddle.*", call=FUNCTION)
port(f"{OPS}.RoIPool", "paddle.*", call="$api($rest)(input, *boxes_and_counts(rois))")
port(f"{OPS}.ps_roi_pool", "paddle.*", call=FUNCTION)


@case(f"{OPS}.nms", "(boxes, scores, iou_threshold)", policy=policy.EXACT)
def nms(draw: Draw) -> Call:
    dtype = draw.dtype("boxes", FLOATS[:2])
    count = draw.pick("boxes.shape", {"are 12": 12, "are 150": 150, "are none": edge(0)}, "shape")
    corner = draw.plain("corner", "float64", (count, 2), (0.0, 6.0)).data
    sides = draw.plain("sides", "float64", (count, 2), (3.0, 9.0)).data
    rows = np.concatenate([corner, corner + sides], axis=1)
    layouts = {
        "overlap": rows,
        "are scaled to [0, 1]": rows / 16,
        "have negative corners": rows - 8,
        "overlap by exactly a half": np.resize([[0.0, 0, 4, 4], [0, 0, 4, 2]], (count, 4)),
        "have no area": edge(np.concatenate([corner, corner], axis=1)),
    }
    # torch does not say which of two equal scores wins, so there are no ties.
    scores = draw.plain("scores", dtype, (count,), (0.05, 1.0)).data
    orders = {"are unsorted": scores, "are sorted": -np.sort(-scores), "are negative": -scores}
    return Call(
        boxes=Tensor(dtypes.rounded(draw.pick("boxes", layouts), dtype), dtype),
        scores=Tensor(draw.pick("scores", orders), dtype),
        iou_threshold=draw.pick("iou_threshold", [0.3, 0.5, 0.0, 1.0]),
    )


port(
    f"{OPS}.nms",
    "mindspore.ops.NMSWithMask",
    call="""
    _, indices, mask = $api(iou_threshold)(mindspore.ops.cat([boxes, scores[:, None]], 1))
    indices[mask]
    """,
)
