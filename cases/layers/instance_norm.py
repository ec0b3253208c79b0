"""Instance normalisation."""

from collections.abc import Callable

from opdiff.declare import OMIT, Call, Draw, Tensor, Use, Weights, case, port

from ..functional.normalisation import STANDARDISED
from .moments import LAZY_SCRIPT, LAZY_USES, MINDSPORE_NAMES, features, running

PADDLE = Weights({"weight": "scale"})


def instance_norm(rank: int, lazy: bool = False) -> Callable[[Draw], Call]:
    positions = (5, 3, 2)[:rank]
    menu = {
        "is batched": (2, *positions),
        "has a batch of one": (1, *positions),
        "has a long axis": (2, *positions[1:], 131),
    }

    def generate(draw: Draw) -> Call:
        channels = draw.pick("input.channels" if lazy else "num_features", [4, 1])
        x = features(draw, channels, menu)
        # torch's lazy layer takes its size from the second axis, with a batch axis or without.
        is_single = {"has a batch axis": False, "has no batch axis": True}
        if not lazy and draw.pick("input.axes", is_single, "shape"):
            x = Tensor(x.data[0], x.dtype)
        return Call(num_features=OMIT if lazy else channels, **running(draw), input=x)

    return generate


def paddle_call(size: str) -> str:
    given = "epsilon=eps, momentum=1 - momentum, weight_attr=affine, bias_attr=affine"
    return f"layer = $api({size}, $given({given}), $rest)\nlayer(input)"


for n in (1, 2, 3):
    api, lazy_api = f"torch.nn.InstanceNorm{n}d", f"torch.nn.LazyInstanceNorm{n}d"
    paddle_api = f"paddle.nn.InstanceNorm{n}D"
    case(
        api,
        "(num_features, eps=1e-05, momentum=0.1, affine=False, track_running_stats=False)(input)",
        policy=STANDARDISED,
        weights=True,
        uses=Use,
    )(instance_norm(n))
    port(api, paddle_api, call=paddle_call("num_features"), weights=PADDLE)
    port(api, f"mindspore.nn.InstanceNorm{n}d", weights=Weights(MINDSPORE_NAMES))

    case(
        lazy_api,
        "(eps=1e-05, momentum=0.1, affine=True, track_running_stats=True)(input)",
        policy=STANDARDISED,
        script=LAZY_SCRIPT,
        weights=True,
        uses=LAZY_USES,
    )(instance_norm(n, lazy=True))
    port(lazy_api, paddle_api, call=paddle_call("input.shape[1]"), weights=PADDLE)
