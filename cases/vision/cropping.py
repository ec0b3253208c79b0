"""Transforms that only move pixels: crops, padding, flips and erasing."""

from typing import Any

from opdiff.declare import OMIT, Call, Draw, Tensor, alone, case, policy, port

from .images import (
    ALL_FORMS,
    BORDERS,
    NO_ARRAY,
    PADDLE,
    TENSOR,
    F,
    Picture,
    any_picture,
    fill,
    picture,
    transform,
)

PADDINGS = {"is an int": 2, "has 2 sides": (1, 3), "has 4 sides": (1, 2, 3, 0)}
PAD = "padding, fill=0, padding_mode='constant'"
ON_ARRAYS_TOO = "arrays_as_pil(lambda img: $api(img, $rest), img)"


def crop_size(draw: Draw) -> Any:
    sizes = {"is an even int": 4, "is an odd int": 5, "is a pair": (3, 6)}
    return draw.pick("size", {**sizes, "exceeds the image": (16, 17)})


def centred(draw: Draw, img: Picture, name: str) -> Any:
    """A size by the margin that it leaves: half of an odd one must be rounded."""
    sides = img.data.shape[-2:] if isinstance(img, Tensor) else img.data.shape[:2]
    margins = {
        "leaves an even margin": 2,
        "leaves a margin of 1, 5, 9 and so on": 1,
        "leaves a margin of 3, 7, 11 and so on": 3,
    }
    sizes = {label: tuple(n - margin for n in sides) for label, margin in margins.items()}
    others = {"is an int": alone(min(sides) - 2), "exceeds the image": (16, 17)}
    return draw.pick(name, {**sizes, **others})


@transform("CenterCrop", "size", policy.EXACT)
def center_crop_class(draw: Draw) -> Call:
    img = picture(draw)
    return Call(img=img, size=centred(draw, img, "size"))


@case(f"{F}.center_crop", "(img, output_size)", policy=policy.EXACT, script=ON_ARRAYS_TOO)
def center_crop(draw: Draw) -> Call:
    img = any_picture(draw, ALL_FORMS)
    return Call(img=img, output_size=centred(draw, img, "output_size"))


@case(f"{F}.crop", "(img, top, left, height, width)", policy=policy.EXACT, script=ON_ARRAYS_TOO)
def crop(draw: Draw) -> Call:
    return Call(
        img=any_picture(draw, ALL_FORMS),
        top=draw.pick("top", {"is inside the image": 1, "is negative": -2}),
        left=draw.pick("left", {"is inside the image": 2, "is 0": 0, "is negative": -1}),
        height=draw.pick("height", {"fits the image": 4, "exceeds the image": 25}),
        width=draw.pick("width", {"fits the image": 3, "exceeds the image": 26}),
    )


port(f"{F}.crop", f"{PADDLE}.crop", call="$api(img, $rest)")
port(f"{F}.center_crop", f"{PADDLE}.center_crop", call="$api(img, $rest)")


@transform("FiveCrop", "size", policy.EXACT, paddle=None)
def five_crop(draw: Draw) -> Call:
    return Call(img=picture(draw, NO_ARRAY), size=crop_size(draw))


@transform(
    "TenCrop",
    "size, vertical_flip=False",
    policy.EXACT,
    paddle=None,
    mindspore="size, $given(use_vertical_flip=vertical_flip)",
)
def ten_crop(draw: Draw) -> Call:
    img = picture(draw, NO_ARRAY)
    return Call(img=img, size=crop_size(draw), vertical_flip=draw.flag("vertical_flip"))


def padded(draw: Draw, img: Picture) -> Call:
    return Call(
        img=img,
        padding=draw.pick("padding", {**PADDINGS, "is 0": 0, "is negative": -1}),
        fill=fill(draw, img),
        padding_mode=draw.pick("padding_mode", [OMIT, *BORDERS]),
    )


@transform("Pad", PAD, policy.EXACT, mindspore="$given(fill_value=fill), $rest")
def pad_class(draw: Draw) -> Call:
    return padded(draw, picture(draw))


@case(f"{F}.pad", f"(img, {PAD})", policy=policy.EXACT)
def pad(draw: Draw) -> Call:
    return padded(draw, any_picture(draw))


def flip(draw: Draw) -> Call:
    return Call(img=any_picture(draw))


case(f"{F}.hflip", "(img)", policy=policy.EXACT)(flip)
case(f"{F}.vflip", "(img)", policy=policy.EXACT)(flip)


@case(f"{F}.erase", "(img, i, j, h, w, v, inplace=False)", policy=policy.EXACT)
def erase(draw: Draw) -> Call:
    img = any_picture(draw, (TENSOR,))
    assert isinstance(img, Tensor)
    channels = img.shape[-3]
    values = {"is given per channel": (channels, 1, 1), "is given per pixel": (channels, 2, 3)}
    shape = draw.pick("v", {**values, "is a number": None})
    is_patch = shape == (channels, 2, 3)
    return Call(
        img=img,
        i=draw.pick("i", [1, 0]),
        j=draw.pick("j", [2, 0]),
        h=2 if is_patch else draw.pick("h", {"fits the image": 2, "exceeds the image": 25}),
        w=3 if is_patch else draw.pick("w", {"fits the image": 3, "is 0": 0}),
        v=draw.plain("v", img.dtype, shape) if shape else 1,
        inplace=draw.flag("inplace"),
    )
