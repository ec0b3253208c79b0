"""The softmax over clusters of classes."""

from opdiff.declare import OMIT, Call, Draw, Tensor, Weights, case, dtypes, fills, invalid, port

API = "torch.nn.AdaptiveLogSoftmaxWithLoss"
PADDLE = Weights(
    {
        "head.weight": "head_weight.T",
        "head.bias": "head_bias",
        r"tail\.(\d)\.(\d)\.weight": r"tail_\1_\2.T",
    }
)


@case(
    API,
    "(in_features, n_classes, cutoffs, div_value=4.0, head_bias=False)(input, target)",
    weights=True,
)
def adaptive_log_softmax(draw: Draw) -> Call:
    width, classes = draw.pick("in_features", [16, 33]), draw.pick("n_classes", [9, 12])
    cutoffs = {"has two entries": [3, 6], "has one entry": [4], "is unsorted": invalid([6, 3])}
    batch = draw.pick("input.shape", {"is 2-d": (12,), "has one row": (1,), "is 1-d": ()}, "shape")
    values = (fills.DISTINCT, fills.NEAR_HUNDRED)
    targets = {
        "is in every cluster": draw.integers("target", batch, classes),
        "is in the shortlist": draw.integers("target", batch, 3),
        "is out of range": invalid(draw.integers("target", batch, classes + 1)),
    }
    return Call(
        in_features=width,
        n_classes=classes,
        cutoffs=draw.pick("cutoffs", cutoffs),
        # Integers, since the float64 runs move every float and this one decides shapes.
        div_value=draw.pick("div_value", [OMIT, 2, 3]),
        head_bias=draw.flag("head_bias"),
        input=draw.tensor("input", dtype=dtypes.FLOATS, shape=(*batch, width), values=values),
        target=Tensor(draw.pick("target.values", targets, "data"), "int64"),
    )


port(
    API,
    "paddle.nn.AdaptiveLogSoftmaxWithLoss",
    weights=PADDLE,
    call="""
    softmax = $api(in_features, n_classes, cutoffs, $rest)
    # Paddle leaves these out of parameters() and state_dict(). As buffers they can be loaded.
    for i, pair in enumerate(softmax.tail_weights):
        softmax._buffers.update({f"tail_{i}_{j}": weight for j, weight in enumerate(pair)})
    layer = softmax
    layer(input, target)
    """,
)
