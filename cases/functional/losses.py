"""Loss layers."""

from typing import Any

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    Tensor,
    case,
    dtypes,
    edge,
    fills,
    invalid,
    policy,
    port,
)

LOGITS = (*fills.FINITE, fills.INFINITY, fills.NAN_INSIDE)


def reduction(draw: Draw, *more: str) -> Any:
    return draw.pick("reduction", [OMIT, "mean", "sum", "none", *more, invalid("average")])


def optional(draw: Draw, name: str, like: Tensor, **shapes: tuple[int, ...]) -> Any:
    menu = {f"is given per {per}": shape for per, shape in shapes.items()}
    shape = draw.pick(name, {"is left out": None, **menu})
    return OMIT if shape is None else draw.plain(name, like.dtype, shape, (0.2, 2.0))


def probabilities(draw: Draw, name: str, dtype: str, shape: tuple[int, ...]) -> Tensor:
    p = draw.plain(name, "float64", shape, (0.02, 0.98)).data
    menu = {
        "is between 0 and 1": p,
        "has only 0 and 1": p > 0.5,
        "is near 1e-3": p * 1e-3,
        "is near 1e-8": edge(p * 1e-8),
        "is above 1": invalid(p + 1),
    }
    values = draw.pick(f"{name}.values", menu, "data") if p.size else p
    return Tensor(dtypes.rounded(values, dtype), dtype)


def distance(draw: Draw) -> Call:
    x = draw.tensor("input", dtype=dtypes.FLOATS)
    return Call(input=x, target=draw.operand("target", x, False), reduction=reduction(draw))


case("torch.nn.L1Loss", "(reduction='mean')(input, target)")(distance)
case("torch.nn.MSELoss", "(reduction='mean')(input, target)")(distance)


@case("torch.nn.SmoothL1Loss", "(reduction='mean', beta=1.0)(input, target)")
def smooth_l1(draw: Draw) -> Call:
    beta = draw.pick("beta", [OMIT, 1.0, 0.5, 2.0, edge(0.0), invalid(-1.0)])
    return Call(**distance(draw).arguments, beta=beta)


port(
    "torch.nn.SmoothL1Loss",
    "paddle.nn.SmoothL1Loss",
    fix="paddle.nn.SmoothL1Loss(reduction, delta=beta, is_huber=False)(input, target)",
)
port(
    "torch.nn.SmoothL1Loss",
    "mindspore.nn.SmoothL1Loss",
    fix="mindspore.nn.SmoothL1Loss(beta, reduction)(input, target)",
)


@case(
    "torch.nn.BCELoss",
    "(weight=None, reduction='mean')(input, target)",
    policy=policy.LOG_PROBABILITY,
)
def bce(draw: Draw) -> Call:
    x = probabilities(draw, "input", draw.dtype("input", dtypes.FLOATS), draw.shape("input"))
    return Call(
        input=x,
        target=probabilities(draw, "target", x.dtype, x.shape),
        weight=optional(draw, "weight", x, element=x.shape, column=x.shape[-1:]),
        reduction=reduction(draw),
    )


@case(
    "torch.nn.BCEWithLogitsLoss",
    "(weight=None, reduction='mean', pos_weight=None)(input, target)",
    policy=policy.LOG_PROBABILITY,
)
def bce_with_logits(draw: Draw) -> Call:
    x = draw.tensor("input", dtype=dtypes.FLOATS, values=LOGITS)
    return Call(
        input=x,
        target=probabilities(draw, "target", x.dtype, x.shape),
        weight=optional(draw, "weight", x, element=x.shape, column=x.shape[-1:]),
        pos_weight=optional(draw, "pos_weight", x, column=x.shape[-1:]),
        reduction=reduction(draw),
    )


@case(
    "torch.nn.KLDivLoss",
    "(reduction='mean', log_target=False)(input, target)",
    policy=policy.LOG_PROBABILITY,
)
def kl_divergence(draw: Draw) -> Call:
    x = draw.tensor("input", dtype=dtypes.FLOATS, values=LOGITS, signed=False)
    # Both log-probabilities are negative. Negating is exact, where a logarithm is not.
    log_target = draw.flag("log_target")
    p = probabilities(draw, "target", x.dtype, x.shape)
    return Call(
        input=Tensor(fills.negated(x.data), x.dtype, x.transposed),
        target=Tensor(fills.negated(p.data), p.dtype) if log_target is True else p,
        reduction=reduction(draw, "batchmean"),
        log_target=log_target,
    )


def class_labels(draw: Draw, shape: tuple[int, ...], classes: int) -> Tensor:
    labels = draw.integers("target", shape, classes)
    if labels.size:
        changes = {
            "has only valid labels": (slice(0), 0),
            "has -100": (slice(None, None, 2), -100),
            "is all -100": edge((slice(None), -100)),
            "is out of range": invalid((slice(1), classes + 1)),
        }
        where, label = draw.pick("target.values", changes, "data")
        labels.flat[where] = label
    return Tensor(labels, "int64")


@case(
    "torch.nn.CrossEntropyLoss",
    "(weight=None, ignore_index=-100, reduction='mean', label_smoothing=0.0)(input, target)",
    policy=policy.LOG_PROBABILITY,
)
def cross_entropy(draw: Draw) -> Call:
    menu = {
        "is 2-d": (5, 3),
        "is square": (4, 4),
        "is 3-d": (2, 3, 4),
        "has as many positions as classes": (2, 3, 3),
        "is 4-d": (2, 3, 4, 5),
        "has no batch axis": (4,),
        "has an empty batch": edge((0, 3)),
    }
    x = draw.tensor("input", dtype=dtypes.FLOATS, shape=menu, values=LOGITS)
    axis = min(1, x.ndim - 1)
    classes = x.shape[axis]
    if draw.pick("target", {"holds class indices": False, "holds probabilities": True}):
        p = draw.plain("target", "float64", x.shape).data
        target = Tensor(dtypes.rounded(p / p.sum(axis, keepdims=True), x.dtype), x.dtype)
        ignore_index = OMIT
    else:
        target = class_labels(draw, x.shape[:axis] + x.shape[axis + 1 :], classes)
        ignore_index = draw.pick("ignore_index", [OMIT, 1, 0])
    return Call(
        input=x,
        target=target,
        weight=optional(draw, "weight", x, **{"class": (classes,)}),
        ignore_index=ignore_index,
        reduction=reduction(draw),
        label_smoothing=draw.pick("label_smoothing", [OMIT, 0.0, 0.1]),
    )


port(
    "torch.nn.CrossEntropyLoss",
    "mindspore.nn.CrossEntropyLoss",
    fix="""
    target = target.astype(mindspore.int32) if target.dtype == mindspore.int64 else target
    mindspore.nn.CrossEntropyLoss(weight, ignore_index, reduction, label_smoothing)(input, target)
    """,
)
