"""torchvision's models against Paddle's, with generated weights. Nothing is downloaded."""

from collections.abc import Sequence
from typing import Any

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    Shape,
    Tensor,
    Use,
    Weights,
    alone,
    case,
    exclude,
    helper,
    policy,
    port,
)

from . import models_weights as names

_TORCH, _PADDLE = "torchvision.models", "paddle.vision.models"
_HEAVY = "each sample builds and loads a whole network"
_LARGE = "gradients are compared in float64, where those of so many weights take gigabytes"
_NO_DOWNLOAD = {"weights": "pretrained weights would be downloaded"}
_SMALL_IMAGES = ((2, 3, 33, 40), (2, 3, 64, 32))

helper('''
def differentiable_in_float64(output):
    """In float32, rounding turns some ReLU on in one framework only, which moves every gradient."""
    return output if "float64" in str(output.dtype) else output.detach()
''')


def _script(arguments: str) -> str:
    return f"layer = $api({arguments})\ndifferentiable_in_float64(layer(x))"


def _images(draw: Draw, shapes: Sequence[Shape], precise: bool, scale: float = 1.0) -> Tensor:
    menu = {"is float32": "float32", "is float64": alone("float64")}
    dtype = draw.pick("x.dtype", menu, "dtype") if precise else "float32"
    sizes = {f"is {s[-2]} by {s[-1]}": alone(s) if at else s for at, s in enumerate(shapes)}
    return draw.plain("x", dtype, draw.pick("x.shape", sizes, "shape"), (-2 * scale, 2.5 * scale))


def _in_mode(draw: Draw, call: Call, uses: Sequence[Use]) -> Call:
    menu = {use.value: alone(use) if at else use for at, use in enumerate(uses)}
    call.use = draw.pick("the layer", menu) if len(uses) > 1 else uses[0]
    return call


def _model(
    name: str,
    weights: Weights,
    *,
    has_dropout: bool = False,
    gradients: bool = False,
    shapes: Sequence[Shape] = _SMALL_IMAGES,
    fix: str | None = None,
) -> None:
    """A model with dropout is random in training, so it is compared in eval mode only."""
    uses = [Use.EVAL] if has_dropout else [Use.TRAINING, Use.EVAL]

    @case(
        f"{_TORCH}.{name}",
        "(num_classes=1000)(x)",
        script=_script("$rest"),
        policy=policy.ACCUMULATED,
        weights=True,
        constants=_NO_DOWNLOAD,
        no_gradient="" if gradients else _LARGE,
        nightly_only="" if name == "resnet18" else _HEAVY,
    )
    def model(draw: Draw) -> Call:
        x = _images(draw, shapes[:1] if gradients else shapes, gradients)
        classes = draw.pick("num_classes", [10, alone(OMIT)])
        return _in_mode(draw, Call(num_classes=classes, x=x), uses)

    target = {"Inception3": "InceptionV3"}.get(name, name.removesuffix("_bn"))
    call = _script("batch_norm=True, $rest") if name.endswith("_bn") else None
    port(f"{_TORCH}.{name}", f"{_PADDLE}.{target}", weights=weights, call=call, fix=fix)


for _name in (
    *("resnet18", "resnet34", "resnet50", "resnet101", "resnet152"),
    *("resnext50_32x4d", "resnext101_64x4d", "wide_resnet50_2", "wide_resnet101_2"),
):
    _model(_name, names.RESNET, gradients=_name == "resnet18")
for _depth in (121, 161, 169, 201):
    _model(f"densenet{_depth}", names.DENSENET, gradients=_depth == 121)
for _scale in ("0_5", "1_0", "1_5"):
    _model(f"shufflenet_v2_x{_scale}", names.SHUFFLENET, gradients=True)
for _depth in (11, 13, 16, 19):
    _model(f"vgg{_depth}", names.VGG, has_dropout=True)
    _model(f"vgg{_depth}_bn", names.VGG, has_dropout=True)
for _name, _weights in {
    "mobilenet_v2": names.MOBILENET_V2,
    "mobilenet_v3_small": names.mobilenet_v3(11, (1, *range(4, 12))),
    "mobilenet_v3_large": names.mobilenet_v3(15, (4, 5, 6, *range(11, 16))),
}.items():
    _model(_name, _weights, has_dropout=True, gradients=True)
for _name in ("inception_v3", "Inception3"):
    _model(_name, names.INCEPTION, has_dropout=True, shapes=((1, 3, 75, 107), (1, 3, 139, 75)))

_model(
    "alexnet",
    names.ALEXNET,
    has_dropout=True,
    shapes=((1, 3, 224, 224), (1, 3, 64, 96)),
    fix="""
    model = paddle.vision.models.alexnet(num_classes=num_classes)
    model._drop1, model._drop2 = paddle.nn.Dropout(0.5), paddle.nn.Dropout(0.5)
    model._conv5 = paddle.nn.Sequential(
        ("_conv", model._conv5._conv),
        ("relu", paddle.nn.ReLU()),
        ("pool", paddle.nn.MaxPool2D(3, 2)),
        ("resize", paddle.nn.AdaptiveAvgPool2D(6)),
    )
    for weight in (*model._fc7.parameters(), *model._fc8.parameters()):
        weight.set_value(paddle.uniform(weight.shape, min=-1 / 64, max=1 / 64))
    layer = model
    layer(x)
    """,
)
for _name, _fires, _stem in (
    ("squeezenet1_0", (3, 4, 5, 7, 8, 9, 10, 12), "96, 7"),
    ("squeezenet1_1", (3, 4, 6, 7, 9, 10, 11, 12), "64, 3"),
):
    _model(
        _name,
        names.squeezenet(_fires),
        has_dropout=True,
        gradients=True,
        shapes=((2, 3, 49, 64),),
        fix=f"""
        model = $api(num_classes=num_classes)
        model._conv = paddle.nn.Conv2D(3, {_stem}, stride=2)
        model._pool = paddle.nn.MaxPool2D(3, 2, ceil_mode=True)
        model._drop = paddle.nn.Dropout(0.5)
        for weight in model.parameters():
            if weight.ndim == 4:
                paddle.nn.initializer.KaimingUniform()(weight)
        paddle.nn.initializer.Normal(std=0.01)(model._conv9.weight)
        layer = model
        layer(x)
        """,
    )


# No weights fit both sides of these two, so the networks are compared by their kernels' shapes.
# Paddle's GoogLeNet has 5x5 kernels and no batch normalisation; its widest ShuffleNet is narrower.
def _by_shapes(name: str) -> None:
    @case(
        f"{_TORCH}.{name}",
        "(num_classes=1000)",
        script="""
        held = [weight for weight in $api($rest).parameters() if weight.requires_grad]
        kernels = [str(tuple(weight.shape)) for weight in held if weight.ndim == 4]
        {"kernel shapes": kernels, "parameters": sum(math.prod(weight.shape) for weight in held)}
        """,
        policy=policy.EXACT,
        constants=_NO_DOWNLOAD,
        nightly_only=_HEAVY,
    )
    def model(draw: Draw) -> Call:
        return Call(num_classes=draw.pick("num_classes", [OMIT, 10]))


_by_shapes("googlenet")
_by_shapes("shufflenet_v2_x2_0")
exclude(_TORCH, "The row names the whole package. Each of its models is a pair of its own.")


def _inception_block(letter: str, width: str = "") -> None:
    api, sizes = (
        f"{_TORCH}.inception.Inception{letter}",
        ", ".join(filter(None, ("in_channels", width))),
    )

    @case(api, f"({sizes})(x)", script=_script(sizes), policy=policy.ACCUMULATED, weights=True)
    def block(draw: Draw) -> Call:
        channels = draw.pick("in_channels", [6, alone(3)])
        # Small values keep the variance near eps, so that a different eps shows plainly.
        x = _images(draw, [(2, channels, 5, 7)], precise=True, scale=1 / 16)
        more: dict[str, Any] = {width: draw.pick(width, [4, alone(7)])} if width else {}
        return _in_mode(draw, Call(in_channels=channels, x=x, **more), [Use.TRAINING, Use.EVAL])

    port(
        api,
        f"{_PADDLE}.inceptionv3.Inception{letter}",
        weights=names.INCEPTION,
        fix=f"""
        def unbias(norm, inputs):  # torch's running variance is the unbiased one.
            if norm.training:
                batch, _, height, width = inputs[0].shape
                variance = inputs[0].detach().var([0, 2, 3])
                norm._variance.set_value(norm._variance + variance / (9 * batch * height * width))
        block = $api({sizes})
        for part in block.sublayers():
            if isinstance(part, paddle.nn.BatchNorm2D):
                part._epsilon = 1e-3
                part.register_forward_pre_hook(unbias)
            elif isinstance(part, paddle.nn.Conv2D):
                bound = math.prod(part.weight.shape[1:]) ** -0.5
                part.weight.set_value(paddle.uniform(part.weight.shape, min=-bound, max=bound))
        layer = block
        layer(x)
        """,
    )


_inception_block("A", "pool_features")
_inception_block("B")
_inception_block("C", "channels_7x7")
_inception_block("D")
_inception_block("E")
