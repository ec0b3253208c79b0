"""The schedulers that also cycle the momentum. Each step gives the rate and the momentum.

No target has `cycle_momentum`, and none changes the momentum. So False is ported as nothing.
"""

from opdiff.declare import OMIT, Call, Draw, alone, case, policy, port

from .rates import STEPS
from .schedulers import MINDSPORE, TORCH, function
from .trajectories import NO_GRADIENT

_RESUMING = {"last_epoch": "torch resumes only from entries that it put in the optimizer itself."}
_SHAPE = "step_size_up, step_size_down, mode, scale_fn, scale_mode"


def _rates(lib: str, scheduler: str) -> str:
    return f"{lib}_rates(lambda optimizer, _: {scheduler}, 0.1, with_momentum=True)"


@case(
    f"{TORCH}.CyclicLR",
    "(base_lr, max_lr, step_size_up=2000, step_size_down=None, mode='triangular', gamma=1.0,"
    " scale_fn=None, scale_mode='cycle', cycle_momentum=True)",
    script=_rates("$lib", "$api(optimizer, $rest)"),
    policy=policy.ACCUMULATED,
    no_gradient=NO_GRADIENT,
    constants=_RESUMING,
)
def cyclic(draw: Draw) -> Call:
    return Call(
        base_lr=draw.pick("base_lr", [0.05, alone(0.001)]),
        max_lr=draw.pick("max_lr", [0.5, alone(0.1)]),
        step_size_up=draw.pick("step_size_up", [4, alone(OMIT)]),
        step_size_down=draw.pick("step_size_down", [OMIT, 7]),
        mode=draw.pick("mode", [OMIT, "triangular2", "exp_range"]),
        gamma=draw.pick("gamma", [OMIT, 0.9]),
        scale_fn=draw.pick("scale_fn", [OMIT, function("lambda x: 1 / (1 + x)")]),
        scale_mode=draw.pick("scale_mode", [OMIT, "iterations"]),
        cycle_momentum=draw.pick("cycle_momentum", [False, OMIT]),
    )


port(
    f"{TORCH}.CyclicLR",
    f"{MINDSPORE}.CyclicLR",
    call=_rates("mindspore", f"$api(optimizer, base_lr, max_lr, $given({_SHAPE}, gamma))"),
)
port(
    f"{TORCH}.CyclicLR",
    "paddle.optimizer.lr.CyclicLR",
    call=_rates("paddle", f"$api(base_lr, max_lr, $given({_SHAPE}, exp_gamma=gamma))"),
)


@case(
    f"{TORCH}.OneCycleLR",
    "(max_lr, total_steps, pct_start=0.3, anneal_strategy='cos', cycle_momentum=True,"
    " div_factor=25.0, final_div_factor=1e4, three_phase=False)",
    script=_rates("$lib", "$api(optimizer, $rest)"),
    no_gradient=NO_GRADIENT,
    constants=_RESUMING,
)
def one_cycle(draw: Draw) -> Call:
    return Call(
        max_lr=draw.pick("max_lr", [0.5, alone(0.003)]),
        total_steps=draw.pick("total_steps", [STEPS, 47]),
        pct_start=draw.pick("pct_start", [OMIT, 0.1, 0.5]),
        anneal_strategy=draw.pick("anneal_strategy", [OMIT, "linear"]),
        cycle_momentum=draw.pick("cycle_momentum", [False, OMIT]),
        div_factor=draw.pick("div_factor", [OMIT, 10.0]),
        final_div_factor=draw.pick("final_div_factor", [100.0, OMIT]),
        three_phase=draw.flag("three_phase"),
    )


_END = "max_lr / div_factor / final_div_factor"
port(
    f"{TORCH}.OneCycleLR",
    "paddle.optimizer.lr.OneCycleLR",
    # Paddle takes the last rate itself, where torch takes a divisor.
    call=f"end = {_END}\n"
    + _rates(
        "paddle",
        "$api(max_lr, total_steps, end_learning_rate=end, $given(divide_factor=div_factor,"
        " phase_pct=pct_start, anneal_strategy=anneal_strategy, three_phase=three_phase))",
    ),
)
