"""torchvision's transforms, on PIL images unless one takes only tensors or arrays."""

from typing import Any

from opdiff.declare import (
    OMIT,
    Array,
    Call,
    Draw,
    Tensor,
    case,
    dtypes,
    invalid,
    policy,
    port,
    recipe,
    symbol,
)

T = "torchvision.transforms"
PADDLE = "paddle.vision.transforms"
MINDSPORE = "mindspore.dataset.vision"

INTERPOLATIONS = [
    symbol(
        name,
        torch=f"{T}.InterpolationMode.{name.upper()}",
        paddle=repr(name),
        mindspore=f"{MINDSPORE}.Inter.{name.upper()}",
    )
    for name in ("nearest", "bilinear", "bicubic")
]
BORDERS = [
    symbol(
        name, torch=repr(name), paddle=repr(name), mindspore=f"{MINDSPORE}.Border.{name.upper()}"
    )
    for name in ("constant", "edge", "reflect", "symmetric")
]
CROP, PAD, TO_TENSOR = (
    symbol(call, torch=f"{T}.{call}", paddle=f"{PADDLE}.{call}", mindspore=f"{MINDSPORE}.{call}")
    for call in ("CenterCrop(4)", "Pad(1)", "ToTensor()")
)
FUNCTIONS = [
    symbol(name, torch=code, paddle=code)
    for name, code in {
        "a quarter turn": "lambda image: image.rotate(90, expand=True)",
        "a conversion to numpy": "np.array",
    }.items()
]
PADDINGS = {"is an int": 2, "has 2 sides": (1, 3), "has 4 sides": (1, 2, 3, 0)}


def interpolation(draw: Draw) -> Any:
    return draw.pick("interpolation", [OMIT, *INTERPOLATIONS])


def crop_size(draw: Draw) -> Any:
    sizes = {"is an even int": 4, "is an odd int": 5, "is a pair": (3, 6)}
    return draw.pick("size", {**sizes, "exceeds the image": (15, 17)})


def border(draw: Draw) -> dict[str, Any]:
    fill = draw.pick("fill", {"is left out": OMIT, "is an int": 200, "is a colour": (250, 9, 120)})
    return {"fill": fill, "padding_mode": draw.pick("padding_mode", [OMIT, *BORDERS])}


def channels_first(draw: Draw, name: str, among: tuple[str, ...], *batch: int) -> Tensor:
    """An image as a tensor: floats in [0, 1], or bytes."""
    menu = {"is RGB": (3, 4, 5), "is RGB and 3 wide": (3, 4, 3), "is greyscale": (1, 4, 5)}
    channels, height, width = draw.pick(f"{name}.shape", menu, "shape")
    shape = (*batch, channels, draw.size("height", height), width)
    return draw.plain(name, draw.dtype(name, among), shape, (0.0, 1.0))


@case(f"{T}.Compose", "(transforms)(img)")
def compose(draw: Draw) -> Call:
    chains = {
        "crops and then pads": [CROP, PAD],
        "pads and then crops": [PAD, CROP],
        "ends in ToTensor": [PAD, TO_TENSOR],
        "has one step": [PAD],
        "is empty": [],
    }
    return Call(transforms=draw.pick("transforms", chains), img=draw.image("img"))


port(
    f"{T}.Compose",
    "mindspore.dataset.transforms.Compose",
    fix="mindspore.dataset.transforms.Compose(transforms)(img)[0]",
)


@case(f"{T}.Lambda", "(lambd)(img)")
def lambda_(draw: Draw) -> Call:
    return Call(lambd=draw.pick("lambd", FUNCTIONS), img=draw.image("img"))


recipe(f"{T}.Lambda", "paddle", f"{PADDLE}.Compose([lambd])(img)")


@case(
    f"{T}.Resize",
    "(size, interpolation=None, max_size=None, antialias=True)(img)",
    policy=policy.PIXELS,
)
def resize(draw: Draw) -> Call:
    sizes = {
        "is a smaller pair": (5, 6),
        "is a larger pair": (17, 20),
        "is a smaller int": 5,
        "is a larger int": 19,
        "is 0": invalid(0),
    }
    size = draw.pick("size", sizes)
    return Call(
        size=size,
        interpolation=interpolation(draw),
        max_size=draw.pick("max_size", [OMIT, 22]) if isinstance(size, int) else OMIT,
        antialias=draw.flag("antialias"),
        img=draw.image("img"),
    )


@case(f"{T}.CenterCrop", "(size)(img)")
def center_crop(draw: Draw) -> Call:
    return Call(size=crop_size(draw), img=draw.image("img"))


@case(f"{T}.Pad", "(padding, fill=0, padding_mode='constant')(img)")
def pad(draw: Draw) -> Call:
    padding = draw.pick("padding", {**PADDINGS, "is 0": 0, "is negative": -1})
    return Call(padding=padding, **border(draw), img=draw.image("img"))


@case(f"{T}.Grayscale", "(num_output_channels=1)(img)", policy=policy.PIXELS)
def grayscale(draw: Draw) -> Call:
    channels = draw.pick("num_output_channels", [OMIT, 1, 3, invalid(2)])
    return Call(num_output_channels=channels, img=draw.image("img"))


@case(f"{T}.ToTensor", "()(pic)")
def to_tensor(draw: Draw) -> Call:
    image = draw.image("pic")
    forms = {
        "is a PIL image": image,
        "is a uint8 array": Array(image.data),
        "is a float32 array": Array((image.data / 255).astype("float32")),
    }
    return Call(pic=draw.pick("pic", forms))


@case(f"{T}.ToPILImage", "()(pic)", policy=policy.PIXELS)
def to_pil_image(draw: Draw) -> Call:
    if draw.pick("pic", {"is a uint8 array": True, "is a channels-first tensor": False}):
        return Call(pic=Array(draw.image("array").data))
    return Call(pic=channels_first(draw, "tensor", ("float32", "float64", "uint8")))


recipe(
    f"{T}.ToPILImage",
    "paddle",
    """
    pixels = pic.numpy().transpose(1, 2, 0) if paddle.is_tensor(pic) else pic
    pixels = (pixels * 255).astype("uint8") if pixels.dtype.kind == "f" else pixels
    Image.fromarray(pixels[..., 0] if pixels.shape[2:] == (1,) else pixels)
    """,
)


@case(f"{T}.Normalize", "(mean, std, inplace=False)(tensor)")
def normalize(draw: Draw) -> Call:
    x = channels_first(draw, "tensor", dtypes.FLOATS)
    channels = x.shape[0]
    means = {"is given per channel": [0.485, 0.456, 0.406][:channels], "has one entry": [0.5]}
    spreads = {
        "is given per channel": [0.229, 0.224, 0.725][:channels],
        "has one entry": [0.25],
        "is 0": invalid([0.0] * channels),
    }
    mean, std = draw.pick("mean", means), draw.pick("std", spreads)
    return Call(mean=mean, std=std, inplace=draw.flag("inplace"), tensor=x)


port(
    f"{T}.Normalize",
    f"{MINDSPORE}.Normalize",
    fix=f"{MINDSPORE}.Normalize(mean, std, is_hwc=False)(tensor)",
)


def flip(draw: Draw) -> Call:
    return Call(p=draw.pick("p", [OMIT, 0.2, 0.0, 1.0]), img=draw.image("img"))


case(f"{T}.RandomHorizontalFlip", "(p=0.5)(img)", policy=policy.RANDOM_PIXELS)(flip)
case(f"{T}.RandomVerticalFlip", "(p=0.5)(img)", policy=policy.RANDOM_PIXELS)(flip)


@case(
    f"{T}.RandomCrop",
    "(size, padding=None, pad_if_needed=False, fill=0, padding_mode='constant')(img)",
    policy=policy.RANDOM_PIXELS,
)
def random_crop(draw: Draw) -> Call:
    return Call(
        size=crop_size(draw),
        padding=draw.pick("padding", {"is left out": OMIT, **PADDINGS}),
        pad_if_needed=draw.flag("pad_if_needed"),
        **border(draw),
        img=draw.image("img"),
    )


@case(
    f"{T}.RandomResizedCrop",
    "(size, scale=(0.08, 1.0), ratio=(3 / 4, 4 / 3), interpolation=None, antialias=True)(img)",
    policy=policy.RANDOM_PIXELS,
)
def random_resized_crop(draw: Draw) -> Call:
    return Call(
        size=crop_size(draw),
        scale=draw.pick("scale", [OMIT, (0.6, 0.9), (1.0, 1.0)]),
        ratio=draw.pick("ratio", [OMIT, (0.3, 3.0), (1.0, 1.0)]),
        interpolation=interpolation(draw),
        antialias=draw.flag("antialias"),
        img=draw.image("img"),
    )


@case(
    f"{T}.RandomRotation",
    "(degrees, interpolation=None, expand=False, center=None, fill=0)(img)",
    policy=policy.RANDOM_PIXELS,
)
def random_rotation(draw: Draw) -> Call:
    angles = {"is a number": 40, "is a range": (10, 100), "is one angle": (30, 30)}
    degrees = draw.pick("degrees", {**angles, "is negative": invalid(-5)})
    return Call(
        degrees=degrees,
        interpolation=interpolation(draw),
        # With a random angle the shape would be random too.
        expand=draw.flag("expand") if degrees == (30, 30) else OMIT,
        center=draw.pick("center", [OMIT, (2, 5)]),
        fill=draw.pick("fill", [OMIT, 200]),
        img=draw.image("img"),
    )


@case(
    f"{T}.ColorJitter",
    "(brightness=0, contrast=0, saturation=0, hue=0)(img)",
    policy=policy.RANDOM_PIXELS,
)
def color_jitter(draw: Draw) -> Call:
    def amount(name: str, number: float, bounds: tuple[float, float]) -> Any:
        menu = {"is left out": OMIT, "is a number": number, "is a range": bounds}
        return draw.pick(name, {**menu, "is negative": invalid(-number)})

    factors = {
        name: amount(name, 0.5, (1.2, 1.8)) for name in ("brightness", "contrast", "saturation")
    }
    return Call(**factors, hue=amount("hue", 0.2, (0.1, 0.4)), img=draw.image("img"))


READ_BACK = """
file = io.BytesIO()
{}
np.array(Image.open(file))
"""


@case(
    "torchvision.utils.save_image",
    "(tensor)",
    policy=policy.PIXELS,
    script=READ_BACK.format('$api(tensor, file, format="png")'),
)
def save_image(draw: Draw) -> Call:
    batch = draw.pick(
        "tensor", {"is one image": (), "is a batch of 3": (3,), "is a batch of 11": (11,)}
    )
    return Call(tensor=channels_first(draw, "tensor", ("float32", "float64"), *batch))


GRID = """
images = tensor.numpy().reshape(-1, *tensor.shape[-3:])
count, gap = len(images), 2 * (len(images) > 1)
columns = min(count, 8)
images = np.pad(images, ((0, -count % columns), (0, 0), (gap, 0), (gap, 0)))
grid = np.block([list(images[at : at + columns]) for at in range(0, count, columns)])
grid = np.pad(grid, ((0, 0), (0, gap), (0, gap))).repeat(3 // len(grid), axis=0)
pixels = np.clip(grid * 255 + 0.5, 0, 255).astype("uint8").transpose(1, 2, 0)
Image.fromarray(pixels).save(file, format="png")
"""
recipe("torchvision.utils.save_image", "paddle", READ_BACK.format(GRID.strip()))
