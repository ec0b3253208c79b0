"""Rotations, and affine and perspective warps.

The angles and factors are such that no pixel is read from halfway between two others, where
rounding alone would decide which is the nearest.
"""

from typing import Any

from opdiff.declare import OMIT, Call, Draw, Tensor, case, invalid

from .images import COMPUTED, F, Picture, any_picture, fill, warp_interpolation


def sampling(draw: Draw, img: Picture) -> dict[str, Any]:
    return {"img": img, "interpolation": warp_interpolation(draw, img), "fill": fill(draw, img)}


def center(draw: Draw) -> Any:
    return draw.pick("center", {"is left out": OMIT, "is given": [2, 5]})


@case(
    f"{F}.rotate",
    "(img, angle, interpolation=None, expand=False, center=None, fill=None)",
    policy=COMPUTED,
)
def rotate(draw: Draw) -> Call:
    return Call(
        **sampling(draw, any_picture(draw)),
        angle=draw.pick("angle", [37, -112.5, 180]),
        expand=draw.flag("expand"),
        center=center(draw),
    )


@case(
    f"{F}.affine",
    "(img, angle, translate, scale, shear, interpolation=None, fill=None, center=None)",
    policy=COMPUTED,
)
def affine(draw: Draw) -> Call:
    return Call(
        **sampling(draw, any_picture(draw)),
        angle=draw.pick("angle", [37, -112.5]),
        translate=draw.pick("translate", [[2, -1], [0, 0]]),
        scale=draw.pick("scale", [1.0, 1.37, invalid(0.0)]),
        shear=draw.pick("shear", {"is 0": 0, "is a number": 17.0, "is a pair": [17.0, -11.0]}),
        center=center(draw),
    )


@case(
    f"{F}.perspective",
    "(img, startpoints, endpoints, interpolation=None, fill=None)",
    policy=COMPUTED,
)
def perspective(draw: Draw) -> Call:
    img = any_picture(draw)
    height, width = img.shape[-2:] if isinstance(img, Tensor) else img.data.shape[:2]
    corners = [[0, 0], [width - 1, 0], [width - 1, height - 1], [0, height - 1]]

    def moved(*steps: tuple[int, int]) -> list[list[int]]:
        return [[x + dx, y + dy] for (x, y), (dx, dy) in zip(corners, steps, strict=True)]

    starts = {"are the corners": corners, "lie inside": moved((0, 1), (-1, 0), (0, 0), (1, 0))}
    ends = {
        "lie inside": moved((1, 0), (-2, 1), (-1, -2), (0, -1)),
        "lie outside": moved((-2, -1), (1, -3), (3, 1), (-1, 2)),
    }
    return Call(
        **sampling(draw, img),
        startpoints=draw.pick("startpoints", starts),
        endpoints=draw.pick("endpoints", ends),
    )
