"""The scheduler that follows a metric."""

from opdiff.declare import OMIT, Call, Draw, alone, case, port

from .schedulers import TORCH
from .trajectories import NO_GRADIENT

# Gains of every size, some just after a plateau, and then a plateau beyond the default patience.
# None lies near a threshold, where rounding would decide.
_LOSSES = [5.0, 4.0, 4.1, 4.2, 4.3, 3.0, 3.5, 3.4, 3.3, 3.2, 2.87, 2.8, 2.79, 2.7899, 2.5]
_LOSSES += [2.6] * 15


def _rates(lib: str, scheduler: str) -> str:
    return f"{lib}_rates(lambda optimizer, _: {scheduler}, lr, metrics=metrics)"


@case(
    f"{TORCH}.ReduceLROnPlateau",
    "(lr, metrics, mode='min', factor=0.1, patience=10, threshold=1e-4, threshold_mode='rel',"
    " cooldown=0, min_lr=0, eps=1e-8)",
    script=_rates("$lib", "$api(optimizer, $rest)"),
    no_gradient=NO_GRADIENT,
)
def reduce_on_plateau(draw: Draw) -> Call:
    mode = draw.pick("mode", [OMIT, "max"])
    metrics = [6 - loss for loss in _LOSSES] if mode == "max" else _LOSSES
    shift = draw.pick("metrics", {"are positive": 0, "are negative": alone(-8)})
    return Call(
        lr=draw.pick("lr", [0.5, alone(0.003)]),
        metrics=[round(metric + shift, 4) for metric in metrics],
        mode=mode,
        factor=draw.pick("factor", [0.5, alone(OMIT)]),
        patience=draw.pick("patience", [2, alone(OMIT), alone(0)]),
        threshold=draw.pick("threshold", [OMIT, 0.12]),
        threshold_mode=draw.pick("threshold_mode", [OMIT, "abs"]),
        cooldown=draw.pick("cooldown", [OMIT, 2]),
        min_lr=draw.pick("min_lr", [OMIT, alone(0.1)]),
        eps=draw.pick("eps", [OMIT, alone(0.1)]),
    )


port(
    f"{TORCH}.ReduceLROnPlateau",
    "paddle.optimizer.lr.ReduceOnPlateau",
    call=_rates("paddle", "$api(optimizer.get_lr(), $given(epsilon=eps), $rest)"),
)
