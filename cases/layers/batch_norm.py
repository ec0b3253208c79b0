"""Batch normalisation, with its running statistics."""

from opdiff.declare import OMIT, Call, Draw, Use, Weights, case, dtypes, port

from ..functional.normalisation import STANDARDISED, VALUES, eps

PADDLE = Weights({"running_mean": "_mean", "running_var": "_variance"})
MINDSPORE = Weights(
    {
        "weight": "gamma",
        "bias": "beta",
        "running_mean": "moving_mean",
        "running_var": "moving_variance",
    }
)


@case(
    "torch.nn.BatchNorm2d",
    "(num_features, eps=1e-05, momentum=0.1, affine=True)(input)",
    policy=STANDARDISED,
    weights=True,
    uses=Use,
)
def batch_norm(draw: Draw) -> Call:
    channels = draw.pick("num_features", [4, 1])
    x = draw.tensor("input", dtype=dtypes.FLOATS, shape=(2, channels, 3, 5), values=VALUES)
    return Call(
        num_features=channels,
        eps=eps(draw),
        momentum=draw.pick("momentum", [OMIT, 0.1, 0.5]),
        affine=draw.flag("affine"),
        input=x,
    )


port("torch.nn.BatchNorm2d", "paddle.nn.BatchNorm2D", weights=PADDLE)
port("torch.nn.BatchNorm2d", "mindspore.nn.BatchNorm2d", weights=MINDSPORE)
