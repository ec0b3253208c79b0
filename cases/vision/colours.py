"""Transforms of each pixel's value: colour adjustments, greyscale and normalisation."""

from typing import Any

from opdiff.declare import OMIT, Call, Draw, case, dtypes, invalid, policy, port

from .images import (
    COMPUTED,
    MINDSPORE,
    NO_ARRAY,
    PADDLE,
    PIL,
    F,
    T,
    any_picture,
    channels_first,
    picture,
    transform,
)

FACTORS = [0.6, 1.7, 1, 0, invalid(-0.5)]


def adjustment(name: str, factors: list[Any]) -> None:
    @case(f"{F}.adjust_{name}", f"(img, {name}_factor)", policy=COMPUTED)
    def adjust(draw: Draw) -> Call:
        factor = {f"{name}_factor": draw.pick(f"{name}_factor", factors)}
        return Call(img=any_picture(draw), **factor)


adjustment("brightness", FACTORS)
adjustment("contrast", FACTORS)
adjustment("hue", [0.2, -0.3, 0.5, 0, invalid(0.7)])


def grey_channels(draw: Draw) -> Any:
    return draw.pick("num_output_channels", [OMIT, 1, 3, invalid(2)])


@transform("Grayscale", "num_output_channels=1")
def grayscale(draw: Draw) -> Call:
    return Call(img=picture(draw, NO_ARRAY), num_output_channels=grey_channels(draw))


@case(f"{F}.to_grayscale", "(img, num_output_channels=1)", policy=COMPUTED)
def to_grayscale(draw: Draw) -> Call:
    return Call(img=picture(draw, (PIL,)), num_output_channels=grey_channels(draw))


def batch(draw: Draw) -> tuple[int, ...]:
    return tuple(draw.pick("tensor", {"is one image": (), "is a batch": (2,)}, "shape"))


def normalize(draw: Draw) -> Call:
    x = channels_first(draw, "tensor", dtypes.FLOATS[:3], *batch(draw))
    channels = x.shape[-3]
    means = {"is given per channel": [0.485, 0.456, 0.406][:channels], "has one entry": [0.5]}
    spreads = {
        "is given per channel": [0.229, 0.224, 0.725][:channels],
        "has one entry": [0.25],
        "is a number": 0.25,
        "is 0": invalid([0.0] * channels),
    }
    mean, std = draw.pick("mean", {**means, "is a number": 0.5}), draw.pick("std", spreads)
    return Call(tensor=x, mean=mean, std=std, inplace=draw.flag("inplace"))


case(f"{T}.Normalize", "(mean, std, inplace=False)(tensor)")(normalize)
case(f"{F}.normalize", "(tensor, mean, std, inplace=False)")(normalize)
PADDLE_NORMALIZE = """
mean, std = (paddle.to_tensor(x, tensor.dtype).reshape([-1, 1, 1]) for x in (mean, std))
tensor.subtract_(mean).divide_(std) if inplace else (tensor - mean) / std
"""
port(f"{F}.normalize", f"{PADDLE}.normalize", fix=PADDLE_NORMALIZE)
port(f"{T}.Normalize", f"{MINDSPORE}.Normalize", call="$api($rest, is_hwc=False)(tensor)")


@case(
    f"{T}.LinearTransformation",
    "(transformation_matrix, mean_vector)(tensor)",
    policy=policy.ACCUMULATED,
)
def linear_transformation(draw: Draw) -> Call:
    x = channels_first(draw, "tensor", dtypes.FLOATS[:2], *batch(draw))
    count = x.shape[-3] * x.shape[-2] * x.shape[-1]
    lengths = {"fits the image": count, "is too long": invalid(count + 1)}
    return Call(
        transformation_matrix=draw.plain("matrix", x.dtype, (count, count), (-1.0, 1.5)),
        mean_vector=draw.plain("mean", x.dtype, (draw.pick("mean_vector", lengths),), (0.2, 0.8)),
        tensor=x,
    )
