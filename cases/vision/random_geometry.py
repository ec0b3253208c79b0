"""Random flips, crops and warps. A sample takes 250 calls, so most options are tried alone."""

from typing import Any

from opdiff.declare import OMIT, Call, Draw, Tensor, alone, case, invalid, policy, port

from .images import (
    BICUBIC,
    BILINEAR,
    BORDERS,
    IN_LEVELS,
    IN_TORCH,
    NEAREST,
    NO_ARRAY,
    T,
    fill,
    small_picture,
    transform,
)

RANDOM = policy.RANDOM_PIXELS
WITH_PROB = "$given(prob=p), $rest"
WITH_RESAMPLE = "$given(resample=interpolation, fill_value=fill), $rest"


def each_alone(draw: Draw, name: str, *options: Any) -> Any:
    return draw.pick(name, [OMIT, *map(alone, options)])


def interpolation(draw: Draw) -> Any:
    return each_alone(draw, "interpolation", NEAREST, BILINEAR, BICUBIC)


def flip(name: str) -> None:
    """The flips stand for all of MindSpore's transforms in what one seed does to many calls."""
    api = f"{T}.{name}"

    @case(api, "(p=0.5)(img, seeded_once)", policy=RANDOM, script=IN_TORCH, view=IN_LEVELS)
    def flipped(draw: Draw) -> Call:
        seeding = {"is set anew for each call": False, "is set once for all calls": True}
        return Call(
            img=small_picture(draw),
            p=draw.pick("p", [OMIT, 0.2, alone(0.0), alone(1.0)]),
            seeded_once=draw.pick("seed", seeding),
        )

    port(api, "paddle.*", call="apply = $api($given(prob=p))\napply(img)")
    port(
        api,
        "mindspore.*",
        call="""
        apply = $api($given(prob=p))
        apply = apply if seeded_once else with_new_seeds(apply)
        channels_last(apply, img)
        """,
    )


flip("RandomHorizontalFlip")
flip("RandomVerticalFlip")


@transform(
    "RandomCrop",
    "size, padding=None, pad_if_needed=False, fill=0, padding_mode='constant'",
    RANDOM,
    mindspore="$given(fill_value=fill), $rest",
)
def random_crop(draw: Draw) -> Call:
    img = small_picture(draw)
    size = draw.pick("size", {"is an int": 7, "is a pair": alone((3, 6)), "is too high": (12, 6)})
    sides = {"is an int": 2, "has 2 sides": alone((1, 3)), "has 4 sides": alone((1, 2, 3, 0))}
    padding = draw.pick("padding", {"is left out": OMIT, **sides})
    border = {}
    if padding == 2:
        modes = each_alone(draw, "padding_mode", *BORDERS)
        border = {"fill": fill(draw, img), "padding_mode": modes}
    needed = [True, invalid(OMIT)] if size == (12, 6) else [OMIT, alone(True), alone(False)]
    pads = draw.pick("pad_if_needed", needed)
    return Call(img=img, size=size, padding=padding, pad_if_needed=pads, **border)


@transform(
    "RandomResizedCrop",
    "size, scale=(0.08, 1.0), ratio=(3 / 4, 4 / 3), interpolation=None, antialias=True",
    RANDOM,
)
def random_resized_crop(draw: Draw) -> Call:
    return Call(
        img=small_picture(draw),
        size=draw.pick("size", {"is an int": 4, "is a larger pair": (11, 16)}),
        scale=draw.pick("scale", [OMIT, alone((0.3, 0.5)), (1.0, 1.0)]),
        ratio=each_alone(draw, "ratio", (0.3, 3.0), (1.0, 1.0)),
        interpolation=interpolation(draw),
        antialias=each_alone(draw, "antialias", True, False),
    )


def degrees(draw: Draw) -> Any:
    angles = {"is a number": 40, "is a range": alone((10, 100)), "is one angle": (37, 37)}
    return draw.pick("degrees", {**angles, "is negative": invalid(-5)})


@transform(
    "RandomRotation",
    "degrees, interpolation=None, expand=False, center=None, fill=0",
    RANDOM,
    mindspore=WITH_RESAMPLE,
)
def random_rotation(draw: Draw) -> Call:
    img, angles = small_picture(draw), degrees(draw)
    call = Call(
        img=img,
        degrees=angles,
        interpolation=interpolation(draw),
        # With a random angle the shape would be random too.
        expand=each_alone(draw, "expand", True, False) if angles == (37, 37) else OMIT,
        center=each_alone(draw, "center", (2, 5)),
        fill=fill(draw, img, colours=False),
    )
    return call.judged_by(policy.PIXELS) if angles == (37, 37) else call


@transform(
    "RandomAffine",
    "degrees, translate=None, scale=None, shear=None, interpolation=None, fill=0, center=None",
    RANDOM,
    mindspore=WITH_RESAMPLE,
)
def random_affine(draw: Draw) -> Call:
    img = small_picture(draw)
    angles = {"is 0": 0, "is a number": alone(40), "is a range": alone((10, 100))}
    turn = draw.pick("degrees", {**angles, "is one angle": (37, 37)})
    # Without a turn to blur them, these show in single pixels.
    if turn == 0:
        return Call(
            img=img,
            degrees=turn,
            translate=draw.pick("translate", [OMIT, (0.1, 0.3)]),
            scale=each_alone(draw, "scale", (0.5, 0.8)),
            shear=each_alone(draw, "shear", 30, (10, 40), (0, 0, 10, 40)),
        )
    if turn != (37, 37):
        return Call(img=img, degrees=turn)
    return Call(
        img=img,
        degrees=turn,
        interpolation=interpolation(draw),
        fill=fill(draw, img, colours=False),
        center=each_alone(draw, "center", (2, 5)),
    ).judged_by(policy.PIXELS)


@transform(
    "RandomPerspective",
    "distortion_scale=0.5, p=0.5, interpolation=None, fill=0",
    RANDOM,
    paddle=WITH_PROB,
    mindspore=WITH_PROB,
)
def random_perspective(draw: Draw) -> Call:
    img = small_picture(draw, NO_ARRAY)
    cubic = [] if isinstance(img, Tensor) else [alone(BICUBIC)]
    return Call(
        img=img,
        p=draw.pick("p", [1.0, alone(OMIT), alone(0.2)]),
        distortion_scale=each_alone(draw, "distortion_scale", 0.8, 0.0),
        interpolation=draw.pick("interpolation", [BILINEAR, OMIT, alone(NEAREST), *cubic]),
        fill=fill(draw, img, colours=False),
    )
