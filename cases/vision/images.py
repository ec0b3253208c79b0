"""An image in its three forms, and how a transform of each framework is applied to one.

torchvision takes no arrays, so it gets an array's pixels as a PIL image. `mindspore.dataset` takes
no tensors, so it gets a float array with the channels last.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from opdiff.declare import (
    OMIT,
    Array,
    Call,
    Draw,
    Image,
    Tensor,
    alone,
    case,
    helper,
    policy,
    port,
    symbol,
)

T = "torchvision.transforms"
F = f"{T}.functional"
PADDLE = "paddle.vision.transforms"
MINDSPORE = "mindspore.dataset.vision"

Picture = Image | Array | Tensor
Generator = Callable[[Draw], Call]

PIL, ARRAY, TENSOR = "is a PIL image", "is an array", "is a tensor"
ALL_FORMS = (PIL, ARRAY, TENSOR)
NO_ARRAY = (PIL, TENSOR)
"""Where no target takes an array either, or the transform's class already tries arrays."""

COMPUTED = policy.Policy(
    "computed pixels",
    "An 8-bit pixel may be rounded up or down by one level. A float pixel is a blend of values "
    "up to 1, and has their rounding.",
    levels=1,
    scale=1.0,
)
IN_TORCH = "apply = $api($rest)\narrays_as_pil(apply, img)"
# The tolerance for a random pixel is counted in levels, of which a float image has only one.
IN_LEVELS = 'result * 255 if np.asarray(result).dtype.kind == "f" else result'

NEAREST, BILINEAR, BICUBIC = (
    symbol(
        name,
        torch=f"{T}.InterpolationMode.{name.upper()}",
        paddle=repr(name),
        mindspore=f"{MINDSPORE}.Inter.{name.upper()}",
    )
    for name in ("nearest", "bilinear", "bicubic")
)
BORDERS = [
    symbol(
        name, torch=repr(name), paddle=repr(name), mindspore=f"{MINDSPORE}.Border.{name.upper()}"
    )
    for name in ("constant", "edge", "reflect", "symmetric")
]

helper('''
def arrays_as_pil(transform, img):
    """torchvision takes no arrays, so it gets the same pixels as a PIL image."""
    if not isinstance(img, np.ndarray):
        return transform(img)
    result = transform(Image.fromarray(img))
    return np.array(result) if isinstance(result, Image.Image) else result
''')
helper('''
def channels_last(transform, img):
    """A float array stands for torch's (C, H, W) tensor, and MindSpore documents (H, W, C)."""
    if not isinstance(img, np.ndarray) or img.dtype.kind != "f":
        return transform(img)
    return np.atleast_3d(transform(img.transpose(1, 2, 0).copy())).transpose(2, 0, 1)
''')
helper('''
def with_new_seeds(transform):
    """Once seeded, MindSpore repeats one draw for all arrays. Unseeded or in `map` it does not."""
    seeds = random.Random(random.random())

    def apply(img):
        if isinstance(img, np.ndarray):
            mindspore.dataset.config.set_seed(seeds.randrange(1, 2**31))
        return transform(img)

    return apply
''')


def transform(
    name: str,
    parameters: str,
    judged: policy.Policy = COMPUTED,
    *,
    paddle: str | None = "$rest",
    mindspore: str = "$rest",
) -> Callable[[Generator], Generator]:
    """Declare a transform class with each target's arguments. None means that it has no pair."""
    api = f"{T}.{name}"
    if paddle:
        port(api, "paddle.*", call=f"apply = $api({paddle})\napply(img)")
    built = f"with_new_seeds($api({mindspore}))" if judged.is_random else f"$api({mindspore})"
    call = f"apply = {built}\nchannels_last(apply, img)"
    port(api, "mindspore.*", call=call)
    view = IN_LEVELS if judged.is_random else None
    return case(api, f"({parameters})(img)", policy=judged, script=IN_TORCH, view=view)


def picture(draw: Draw, forms: Sequence[str] = ALL_FORMS) -> Picture:
    """The argument `img` of a transform class. A tensor holds floats in [0, 1]."""
    form = draw.pick("img", {form: form for form in forms})
    return _in_form(form, draw.image("img"))


def any_picture(draw: Draw, forms: Sequence[str] = NO_ARRAY) -> Picture:
    """The same for a function, whose tensor may also be a batch or have another dtype."""
    img = picture(draw, forms)
    if not isinstance(img, Tensor):
        return img
    dtype = draw.dtype("img", ("float32", "float64", "uint8"))
    data = np.round(img.data * 255) if dtype == "uint8" else img.data
    if draw.pick("img.batch", {"is one image": False, "is a batch": True}, "shape"):
        data = np.stack([data, data[::-1, ::-1] // 2 if dtype == "uint8" else data[::-1, ::-1] / 2])
    return Tensor(data.astype(dtype), dtype)


def small_picture(draw: Draw, forms: Sequence[str] = ALL_FORMS) -> Picture:
    """For a random transform, where each choice costs hundreds of calls."""
    form = draw.pick("img", {form: form for form in forms}, "data")
    channels = draw.pick("img.mode", {"is RGB": 3, "is greyscale": alone(1)}, "data")
    noise = draw.plain("img", "float64", (9, 14, channels), (0.0, 1.0)).data
    # On a slope, even a blurred crop shows where it was taken.
    slope = np.add.outer(np.arange(9) / 9, np.arange(14) / 7)[..., None] / 3
    return _in_form(form, Image((105 * noise + 150 * slope).astype("uint8").squeeze()))


def _in_form(form: str, image: Image) -> Picture:
    if form != TENSOR:
        return image if form == PIL else Array(image.data)
    planes = np.atleast_3d(image.data).transpose(2, 0, 1)
    return Tensor((planes / 255).astype("float32", order="C"), "float32")


def channels_first(draw: Draw, name: str, among: Sequence[str], *batch: int) -> Tensor:
    """For what takes only tensors: floats in [0, 1], or bytes."""
    menu = {"is RGB": (3, 4, 5), "is RGB and 3 wide": (3, 4, 3), "is greyscale": (1, 4, 5)}
    channels, height, width = draw.pick(f"{name}.shape", menu, "shape")
    shape = (*batch, channels, draw.size("height", height), width)
    dtype = draw.dtype(name, among)
    return draw.plain(name, dtype, shape, (0, 255) if dtype == "uint8" else (0.0, 1.0))


def interpolation(draw: Draw) -> Any:
    return draw.pick("interpolation", [OMIT, NEAREST, BILINEAR, BICUBIC])


def warp_interpolation(draw: Draw, img: Picture) -> Any:
    """torch has no bicubic warp for tensors."""
    cubic = [] if isinstance(img, Tensor) else [alone(BICUBIC)]
    return draw.pick("interpolation", [OMIT, alone(NEAREST), BILINEAR, *cubic])


def fill(draw: Draw, img: Picture, colours: bool = True) -> Any:
    is_float = img.data.dtype.kind == "f"
    menu: dict[str, Any] = {"is left out": OMIT, "is an int": 1 if is_float else 200}
    if colours and not isinstance(img, Tensor) and img.data.ndim == 3:
        menu["is a colour"] = (250, 9, 120)
    return draw.pick("fill", menu)
