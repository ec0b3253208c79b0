"""Conversions between PIL images, arrays, tensors and files."""

import numpy as np

from opdiff.declare import Array, Call, Draw, DType, Image, case, policy, port, recipe

from .images import MINDSPORE, F, T, channels_first

PIXEL_DTYPES = ("uint8", "float32", "float64", "float16")


def to_tensor(draw: Draw) -> Call:
    image = draw.image("pic")
    forms = {
        "is a PIL image": image,
        "is a uint8 array": Array(image.data),
        "is a float32 array": Array((image.data / 255).astype("float32")),
        "is an int32 array": Array(image.data.astype("int32")),
        "is a 1-bit PIL image": Image(np.atleast_3d(image.data)[..., 0] > 127),
    }
    return Call(pic=draw.pick("pic", forms))


case(f"{T}.ToTensor", "()(pic)")(to_tensor)
case(f"{F}.to_tensor", "(pic)")(to_tensor)


@case(f"{T}.ToPILImage", "()(pic)", policy=policy.PIXELS)
def to_pil_image(draw: Draw) -> Call:
    if draw.pick("pic", {"is a uint8 array": True, "is a float tensor": False}):
        return Call(pic=Array(draw.image("array").data))
    return Call(pic=channels_first(draw, "tensor", ("float32", "float64")))


port(
    f"{T}.ToPILImage",
    f"{MINDSPORE}.ToPIL",
    call='$api()(pic.transpose(1, 2, 0) if pic.dtype.kind == "f" else pic)',
)
recipe(
    f"{T}.ToPILImage",
    "paddle",
    """
    pixels = pic.numpy().transpose(1, 2, 0) if paddle.is_tensor(pic) else pic
    pixels = (pixels * 255).astype("uint8") if pixels.dtype.kind == "f" else pixels
    Image.fromarray(pixels[..., 0] if pixels.shape[2:] == (1,) else pixels)
    """,
)


@case(f"{T}.ConvertImageDtype", "(dtype)(image)", policy=policy.PIXELS)
def convert_image_dtype(draw: Draw) -> Call:
    image = channels_first(draw, "image", PIXEL_DTYPES)
    wanted = [DType(name) for name in ("float32", "float64", "float16", "uint8")]
    return Call(dtype=draw.pick("dtype", wanted), image=image)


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
