"""Random changes of colour, blur and erasing. Most options are tried alone, for their cost."""

from typing import Any

from opdiff.declare import OMIT, Call, Draw, alone, case, invalid, policy

from .images import NO_ARRAY, TENSOR, T, small_picture, transform
from .random_geometry import RANDOM, WITH_PROB, each_alone


@transform("ColorJitter", "brightness=0, contrast=0, saturation=0, hue=0", RANDOM)
def color_jitter(draw: Draw) -> Call:
    def amount(name: str, number: float, bounds: tuple[float, float]) -> Any:
        menu = {"is left out": OMIT, "is a number": number, "is a range": alone(bounds)}
        return draw.pick(name, {**menu, "is negative": invalid(-number)}, "data")

    factors = {
        name: amount(name, 0.5, (1.2, 1.8)) for name in ("brightness", "contrast", "saturation")
    }
    return Call(**factors, hue=amount("hue", 0.2, (0.1, 0.4)), img=small_picture(draw))


@transform("RandomGrayscale", "p=0.1", RANDOM, paddle=None, mindspore=WITH_PROB)
def random_grayscale(draw: Draw) -> Call:
    return Call(p=draw.pick("p", [0.7, OMIT, 0.0, 1.0]), img=small_picture(draw, NO_ARRAY))


@transform("GaussianBlur", "kernel_size, sigma=(0.1, 2.0)", RANDOM, paddle=None)
def gaussian_blur(draw: Draw) -> Call:
    sizes = {"is an int": 3, "is a pair": (3, 7), "is even": invalid(4)}
    sigma = draw.pick("sigma", {"is a number": 1.2, "is left out": OMIT, "is a range": (0.3, 2.0)})
    call = Call(kernel_size=draw.pick("kernel_size", sizes), sigma=sigma, img=small_picture(draw))
    return call.judged_by(policy.PIXELS) if sigma == 1.2 else call


@case(
    f"{T}.RandomErasing",
    "(p=0.5, scale=(0.02, 0.33), ratio=(0.3, 3.3), value=0, inplace=False)(img)",
    policy=policy.RANDOM,
)
def random_erasing(draw: Draw) -> Call:
    return Call(
        img=small_picture(draw, (TENSOR,)),
        p=draw.pick("p", [1.0, alone(OMIT), alone(0.2)]),
        scale=each_alone(draw, "scale", (0.3, 0.5), (1.0, 1.0)),
        ratio=each_alone(draw, "ratio", (2.0, 4.0)),
        value=each_alone(draw, "value", 0.5, (0.9, 0.1, 0.4), "random"),
        inplace=each_alone(draw, "inplace", True, False),
    )
