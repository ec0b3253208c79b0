"""Batch normalisation, with its running statistics."""

from collections.abc import Callable
from typing import Any

from opdiff.declare import OMIT, Call, Draw, Use, Weights, case, edge, port

from ..functional.normalisation import STANDARDISED
from .moments import LAZY_SCRIPT, LAZY_USES, MINDSPORE_NAMES, features, running

PARAMETERS = "eps=1e-05, momentum=0.1, affine=True, track_running_stats=True)(input)"
SIGNATURE = f"(num_features, {PARAMETERS}"
PADDLE = Weights({"running_mean": "_mean", "running_var": "_variance"})
MINDSPORE = Weights(MINDSPORE_NAMES)
MINDSPORE_3D = Weights({name: f"bn2d.{other}" for name, other in MINDSPORE_NAMES.items()})

# Over 100 values a channel, a biased variance is a slight error, which cannot hide a gross one.
SHAPES: dict[int, dict[str, Any]] = {
    1: {"is 3-d": (8, 60), "is 2-d": (5,), "is small": (2, 3), "has one position": (3, 1)},
    2: {"is 4-d": (4, 10, 12), "is small": (2, 3, 5), "has one position": (3, 1, 1)},
    3: {"is 5-d": (4, 4, 5, 6), "is small": (2, 2, 3, 2), "has one position": (3, 1, 1, 1)},
}
ANY_RANK = {"is 4-d": (2, 3, 5), "is 2-d": (5,), "is 3-d": (3, 5), "is 5-d": (2, 2, 3, 2)}


AFFINE = "weight_attr=affine, bias_attr=affine"
# Paddle's pages prescribe use_global_stats=False for track_running_stats=True, and the reverse.
TRACKING = "use_global_stats=not track_running_stats"
CONVERTED = "momentum=None if momentum is None else 1 - momentum"


def paddle_call(size: str, *keywords: str) -> str:
    given = ", ".join(("epsilon=eps", AFFINE, *keywords))
    return f"layer = $api({size}, $given({given}))\nlayer(input)"


def batch_norm(shapes: dict[str, Any], lazy: bool = False) -> Callable[[Draw], Call]:
    first = next(iter(shapes.values()))
    menu = {**shapes, "has an empty batch": edge((0, *first[1:]))}

    def generate(draw: Draw) -> Call:
        channels = draw.pick("input.channels" if lazy else "num_features", [4, 1])
        x = features(draw, channels, menu)
        return Call(num_features=OMIT if lazy else channels, **running(draw, None), input=x)

    return generate


for n in (1, 2, 3):
    api, lazy_api = f"torch.nn.BatchNorm{n}d", f"torch.nn.LazyBatchNorm{n}d"
    case(api, SIGNATURE, policy=STANDARDISED, weights=True, uses=Use)(batch_norm(SHAPES[n]))
    # These rows claim a difference, which an unconverted momentum confirms.
    port(
        api,
        f"paddle.nn.BatchNorm{n}D",
        call=paddle_call("num_features", "momentum=momentum", TRACKING),
        weights=PADDLE,
    )
    names = MINDSPORE_3D if n == 3 else MINDSPORE
    port(api, f"mindspore.nn.BatchNorm{n}d", weights=names)

    case(
        lazy_api,
        f"({PARAMETERS}",
        policy=STANDARDISED,
        script=LAZY_SCRIPT,
        weights=True,
        uses=LAZY_USES,
    )(batch_norm(SHAPES[n], lazy=True))
    port(
        lazy_api,
        f"paddle.nn.BatchNorm{n}D",
        call=paddle_call("input.shape[1]", CONVERTED, TRACKING),
        weights=PADDLE,
    )

# The base class leaves the check of its input to a subclass.
BASE = "torch.nn.modules.batchnorm._BatchNorm"
case(
    BASE,
    SIGNATURE,
    policy=STANDARDISED,
    script="""
    class Norm($api):
        def _check_input_dim(self, x):
            pass

    layer = Norm(num_features, $rest)
    layer(input)
    """,
    weights=True,
    uses=Use,
)(batch_norm(ANY_RANK))
port(
    BASE,
    "paddle.nn.layer.norm._BatchNormBase",
    call=f"""
    class Norm($api):
        def _check_input_dim(self, x):
            pass

        _check_data_format = _check_input_dim

    layer = Norm(num_features, $given(epsilon=eps, {AFFINE}, {CONVERTED}), $rest)
    layer(input)
    """,
    weights=PADDLE,
)

SYNC = "torch.nn.SyncBatchNorm"
ONE_PROCESS = dict.fromkeys(("process_group", "process_groups"), "A group takes several processes.")
case(SYNC, SIGNATURE, policy=STANDARDISED, weights=True, uses=Use, constants=ONE_PROCESS)(
    batch_norm(ANY_RANK)
)
port(
    SYNC,
    "paddle.nn.SyncBatchNorm",
    call=paddle_call("num_features", CONVERTED, TRACKING),
    weights=PADDLE,
)
port(SYNC, "mindspore.nn.SyncBatchNorm", weights=MINDSPORE)


# The converted layer is inspected and not called, since Paddle's has no kernel for the CPU.
@case(
    f"{SYNC}.convert_sync_batchnorm",
    "(rank, eps, affine, is_nested, is_training)",
    script="""
    norm = getattr(torch.nn, f"BatchNorm{rank}d")(3, eps=eps, affine=affine)
    norm.running_var.fill_(2.5)
    model = torch.nn.Sequential(torch.nn.ReLU(), norm) if is_nested else norm
    converted = $api(model.train(is_training))
    norm = converted[1] if is_nested else converted
    {
        "classes": " ".join(type(part).__name__ for part in converted.modules()),
        "eps": norm.eps,
        "running_var": norm.running_var,
        "trained parameters": sum(x.requires_grad for x in norm.parameters()),
        "training": norm.training,
    }
    """,
)
def convert_sync_batchnorm(draw: Draw) -> Call:
    return Call(
        rank=draw.pick("rank", [2, 1, 3]),
        eps=draw.pick("eps", [1e-5, 0.5]),
        affine=draw.pick("affine", [True, False]),
        is_nested=draw.pick("the layer", {"is in a container": True, "stands alone": False}),
        is_training=draw.pick("the model", {"is training": True, "is in eval mode": False}),
    )


_CONVERSION = """
norm = getattr(paddle.nn, f"BatchNorm{{rank}}D")(
    3, epsilon=eps, weight_attr=affine, bias_attr=affine
)
norm._variance.fill_(2.5)
model = paddle.nn.Sequential(paddle.nn.ReLU(), norm) if is_nested else norm
model.train() if is_training else model.eval()
converted = $api(model){then}
norm = converted[1] if is_nested else converted
{{
    "classes": " ".join(type(part).__name__ for part in converted.sublayers(include_self=True)),
    "eps": norm._epsilon,
    "running_var": norm._variance,
    "trained parameters": sum(not x.stop_gradient for x in norm.parameters()),
    "training": norm.training,
}}
"""
port(
    f"{SYNC}.convert_sync_batchnorm",
    "paddle.nn.SyncBatchNorm.convert_sync_batchnorm",
    call=_CONVERSION.format(then=""),
    fix=_CONVERSION.format(then="\nconverted.train() if model.training else converted.eval()"),
)
