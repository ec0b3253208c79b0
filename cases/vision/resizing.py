"""Resizing, and the constants that name an interpolation."""

from typing import Any

from opdiff.declare import OMIT, Call, Draw, case, invalid, recipe

from .images import (
    COMPUTED,
    NO_ARRAY,
    PADDLE,
    PIL,
    F,
    Picture,
    T,
    any_picture,
    interpolation,
    picture,
    transform,
)

PARAMETERS = "size, interpolation=None, max_size=None, antialias=True"
SIZES = {
    "is a smaller pair": (5, 6),
    "is a larger pair": (17, 20),
    "is a smaller int": 5,
    "is a larger int": 19,
}


def resizing(draw: Draw, img: Picture) -> Call:
    size = draw.pick("size", {**SIZES, "is 0": invalid(0)})
    limit: Any = draw.pick("max_size", [OMIT, 22]) if isinstance(size, int) else OMIT
    return Call(
        img=img,
        size=size,
        interpolation=interpolation(draw),
        max_size=limit,
        antialias=draw.flag("antialias"),
    )


@transform("Resize", PARAMETERS)
def resize_class(draw: Draw) -> Call:
    return resizing(draw, picture(draw))


@case(f"{F}.resize", f"(img, {PARAMETERS})", policy=COMPUTED)
def resize(draw: Draw) -> Call:
    return resizing(draw, any_picture(draw))


def interpolation_mode(name: str, forms: tuple[str, ...], code: str = "") -> None:
    """A constant is judged by what it makes `resize` do. Antialiasing is another argument's job."""
    api = f"{T}.InterpolationMode.{name}"
    script = f"{F}.resize(img, size, $api, antialias=isinstance(img, Image.Image))"

    @case(api, "(img, size)", policy=COMPUTED, script=script)
    def resized(draw: Draw) -> Call:
        pairs = {label: size for label, size in SIZES.items() if isinstance(size, tuple)}
        return Call(img=picture(draw, forms), size=draw.pick("size", pairs))

    recipe(api, "paddle", code or f'{PADDLE}.resize(img, size, "{name.lower()}")')


for name in ("NEAREST", "BILINEAR", "BICUBIC"):
    interpolation_mode(name, NO_ARRAY)
for name in ("BOX", "HAMMING", "LANCZOS"):
    interpolation_mode(name, (PIL,))
interpolation_mode(
    "NEAREST_EXACT",
    NO_ARRAY,
    f"""
    if paddle.is_tensor(img):
        resized = img
        for axis, new in zip((-2, -1), size):
            centres = (paddle.arange(new, dtype="float32") + 0.5) * (img.shape[axis] / new)
            resized = resized.index_select(centres.astype("int64"), axis)
    else:
        resized = {PADDLE}.resize(img, size, "nearest")
    resized
    """,
)
