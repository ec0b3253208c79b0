"""Transforms that are made of others. Their steps are ones on which all frameworks agree."""

from opdiff.declare import OMIT, Call, Draw, alone, case, policy, recipe, symbol

from .images import ARRAY, MINDSPORE, PADDLE, PIL, T, picture, small_picture, transform

MIRROR, UPEND, PAD, TO_TENSOR = (
    symbol(call, torch=f"{T}.{call}", paddle=f"{PADDLE}.{call}", mindspore=f"{MINDSPORE}.{call}")
    for call in (
        "RandomHorizontalFlip(1.0)",
        "RandomVerticalFlip(1.0)",
        "Pad((2, 1, 0, 0))",
        "ToTensor()",
    )
)
FUNCTIONS = [
    symbol(name, torch=code, paddle=code)
    for name, code in {
        "a quarter turn": "lambda image: image.rotate(90, expand=True)",
        "a conversion to numpy": "np.array",
    }.items()
]


@transform("Compose", "transforms", policy.ROUNDING)
def compose(draw: Draw) -> Call:
    chains = {
        "flips and then pads": [MIRROR, PAD],
        "pads and then flips": [PAD, MIRROR],
        "ends in ToTensor": [PAD, TO_TENSOR],
        "has one step": [PAD],
        "is empty": [],
    }
    return Call(transforms=draw.pick("transforms", chains), img=picture(draw, (PIL, ARRAY)))


@case(f"{T}.Lambda", "(lambd)(img)")
def lambda_(draw: Draw) -> Call:
    return Call(lambd=draw.pick("lambd", FUNCTIONS), img=draw.image("img"))


recipe(f"{T}.Lambda", "paddle", f"{PADDLE}.Compose([lambd])(img)")

FLIPS = {"has two steps": [MIRROR, UPEND], "has one step": [MIRROR]}


@transform(
    "RandomApply",
    "transforms, p=0.5",
    policy.RANDOM_PIXELS,
    paddle=None,
    mindspore="transforms, $given(prob=p)",
)
def random_apply(draw: Draw) -> Call:
    return Call(
        transforms=draw.pick("transforms", FLIPS),
        p=draw.pick("p", [OMIT, 0.2, alone(0.0), alone(1.0)]),
        img=small_picture(draw),
    )


@transform("RandomChoice", "transforms, p=None", policy.RANDOM_PIXELS, paddle=None)
def random_choice(draw: Draw) -> Call:
    steps = draw.pick("transforms", FLIPS)
    weights = draw.pick("p", {"is left out": OMIT, "is given": alone([0.9, 0.1][: len(steps)])})
    return Call(transforms=steps, p=weights, img=small_picture(draw))


@transform("RandomOrder", "transforms", policy.RANDOM_PIXELS, paddle=None)
def random_order(draw: Draw) -> Call:
    steps = {"has two steps": [MIRROR, PAD], "has three steps": [MIRROR, UPEND, PAD]}
    return Call(transforms=draw.pick("transforms", steps), img=small_picture(draw))
