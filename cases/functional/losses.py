"""Losses on distances and on probabilities, as functions and as layers."""

from typing import Any

from opdiff.declare import (
    OMIT,
    SHAPES,
    Call,
    Draw,
    Tensor,
    alone,
    case,
    dtypes,
    edge,
    extra,
    fills,
    invalid,
    policy,
    recipe,
)

from .common import LOGITS, SUMMED, F, optional, reduction


def probabilities(draw: Draw, name: str, dtype: str, shape: tuple[int, ...]) -> Tensor:
    p = draw.plain(name, "float64", shape, (0.02, 0.98)).data
    menu = {
        "is between 0 and 1": p,
        "has only 0 and 1": p > 0.5,
        "is near 1": 1 - p * 1e-3,
        "is near 1e-3": p * 1e-3,
        "is near 1e-8": edge(p * 1e-8),
        "is above 1": invalid(p + 1),
    }
    values = draw.pick(f"{name}.values", menu, "data") if p.size else p
    return Tensor(dtypes.rounded(values, dtype), dtype)


def distance(draw: Draw) -> Call:
    shapes = {**SHAPES, "has a million elements": extra((1024, 1024))}
    x = draw.tensor("input", dtype=dtypes.FLOATS, shape=shapes)
    return Call(input=x, target=draw.operand("target", x, False), reduction=reduction(draw))


def weighted_distance(draw: Draw) -> Call:
    call = distance(draw)
    x = call.arguments["input"]
    given = alone(draw.plain("weight", x.dtype, x.shape, (0.2, 2.0)))
    weight = draw.pick("weight", {"is left out": OMIT, "is given per element": given})
    return Call(**call.arguments, weight=weight)


case(f"{F}.l1_loss", "(input, target, reduction='mean', weight=None)")(weighted_distance)
case(f"{F}.mse_loss", "(input, target, reduction='mean', weight=None)")(weighted_distance)
case("torch.nn.L1Loss", "(reduction='mean')(input, target)")(distance)
case("torch.nn.MSELoss", "(reduction='mean')(input, target)")(distance)


@case(f"{F}.huber_loss", "(input, target, reduction='mean', delta=1.0, weight=None)")
def huber(draw: Draw) -> Call:
    delta = draw.pick("delta", [OMIT, 1.0, 0.5, 2.0, invalid(0.0)])
    return Call(**weighted_distance(draw).arguments, delta=delta)


@case(f"{F}.smooth_l1_loss", "(input, target, reduction='mean', beta=1.0)")
@case("torch.nn.SmoothL1Loss", "(reduction='mean', beta=1.0)(input, target)")
def smooth_l1(draw: Draw) -> Call:
    beta = draw.pick("beta", [OMIT, 1.0, 0.5, 2.0, edge(0.0), invalid(-1.0)])
    return Call(**distance(draw).arguments, beta=beta)


@case(
    f"{F}.binary_cross_entropy",
    "(input, target, weight=None, reduction='mean')",
    policy=policy.LOG_PROBABILITY,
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
    f"{F}.binary_cross_entropy_with_logits",
    "(input, target, weight=None, reduction='mean', pos_weight=None)",
    policy=policy.LOG_PROBABILITY,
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
        pos_weight=optional(draw, "pos_weight", x, column=x.shape[-1:], element=x.shape),
        reduction=reduction(draw),
    )


@case(
    f"{F}.kl_div",
    "(input, target, reduction='mean', log_target=False)",
    policy=policy.LOG_PROBABILITY,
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


@case(
    f"{F}.poisson_nll_loss",
    "(input, target, log_input=True, full=False, eps=1e-08, reduction='mean')",
    policy=policy.LOG_PROBABILITY,
)
def poisson(draw: Draw) -> Call:
    x = draw.tensor("input", dtype=dtypes.FLOATS, values=LOGITS)
    counts = draw.integers("target", x.shape, 5)
    # The Stirling term starts above 1.
    menu = {"holds counts": counts, "has fractions": counts * 0.75, "is large": 50 + 9 * counts}
    target = dtypes.rounded(draw.pick("target.values", menu, "data"), x.dtype)
    return Call(
        input=x,
        target=Tensor(target, x.dtype),
        log_input=draw.flag("log_input"),
        full=draw.flag("full"),
        eps=draw.pick("eps", [OMIT, 0.1, edge(0.0)]),
        reduction=reduction(draw),
    )


def variance(draw: Draw, x: Tensor) -> Any:
    menu = {"is given per element": x.shape, "is a Python float": None}
    if x.ndim > 1:
        menu |= {"lacks the last axis": x.shape[:-1], "has a last axis of 1": (*x.shape[:-1], 1)}
    shape = draw.pick("var", menu)
    if shape is None:
        return 0.75
    factors = {"is near 1": 1, "is below eps": 1e-7, "is 0": edge(0), "is negative": invalid(-1)}
    data = draw.plain("var", "float64", shape).data * draw.pick("var.values", factors, "data")
    return Tensor(dtypes.rounded(data, x.dtype), x.dtype)


@case(
    f"{F}.gaussian_nll_loss",
    "(input, target, var, full=False, eps=1e-06, reduction='mean')",
    policy=policy.LOG_PROBABILITY,
)
def gaussian(draw: Draw) -> Call:
    x = draw.tensor("input", dtype=dtypes.FLOATS, values=SUMMED)
    return Call(
        input=x,
        target=draw.plain("target", x.dtype, draw.broadcast("target", x.shape)),
        var=variance(draw, x),
        full=draw.flag("full"),
        eps=draw.pick("eps", [OMIT, 1e-3, 1.0]),
        reduction=reduction(draw),
    )


@case(f"{F}._Reduction.get_enum", "(reduction)")
def reduction_code(draw: Draw) -> Call:
    names = ["mean", "sum", "none", "elementwise_mean", invalid("average")]
    return Call(reduction=draw.pick("reduction", names))


recipe(
    f"{F}._Reduction.get_enum",
    "paddle",
    '{"none": 0, "mean": 1, "elementwise_mean": 1, "sum": 2}[reduction]',
)
