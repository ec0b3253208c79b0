"""The base class of optimizers, and its methods."""

from typing import Any

from opdiff.declare import OMIT, Call, Draw, case, exclude, helper, policy, port

from .trajectories import DECAY, NO_GRADIENT, RATE, weights_and_gradients

_TORCH = "torch.optim.Optimizer"
_PADDLE = "paddle.optimizer.Optimizer"
_OPTIONS: dict[str, Any] = {"policy": policy.ACCUMULATED, "no_gradient": NO_GRADIENT}

helper("""
def torch_adam(params, lr=0.03):
    return torch.optim.Adam(params, lr)
""")
helper("""
def torch_sgd(params):
    return torch.optim.SGD(params, 0.03)
""")
helper("""
def paddle_sgd(params):
    return paddle.optimizer.SGD(0.03, params)
""")
helper("""
def paddle_adam(params, lr=0.03):
    return paddle.optimizer.Adam(lr, parameters=params)
""")


@case(
    _TORCH,
    "(params, gradients, lr)",
    script="""
    class Descent($api):
        @torch.no_grad()
        def step(self):
            for settings in self.param_groups:
                for p in settings["params"]:
                    p -= settings["lr"] * p.grad
    torch_trajectory(lambda params: Descent(params, {"lr": lr}), params, gradients)
    """,
    **_OPTIONS,
)
def base_class(draw: Draw) -> Call:
    return Call(**weights_and_gradients(draw), lr=draw.pick("lr", [RATE, 0.5, 1]))


port(
    _TORCH,
    _PADDLE,
    call="""
    class Descent($api):
        def _append_optimize_op(self, block, param_and_grad):
            p, gradient = param_and_grad
            p.subtract_(self.get_lr() * gradient)
    paddle_trajectory(lambda params: Descent(lr, params), params, gradients)
    """,
)
port(
    _TORCH,
    "mindspore.nn.Optimizer",
    call="""
    class Descent($api):
        def construct(self, gradients):
            for p, gradient in zip(self.parameters, gradients):
                mindspore.ops.assign(p, p - self.get_lr() * gradient)
    mindspore_trajectory(lambda params: Descent(lr, params), params, gradients)
    """,
)


@case(
    f"{_TORCH}.step",
    "(params, gradients, closure=None)",
    script="""
    def step(optimizer, tensors, current):
        $lib_clear_gradients(optimizer)
        if closure:
            optimizer.step(lambda: $lib_backpropagate(tensors, current))
        else:
            $lib_backpropagate(tensors, current)
            optimizer.step()
    $lib_trajectory(lambda params: $lib_adam(params), params, gradients, None, step)
    """,
    **_OPTIONS,
)
def step(draw: Draw) -> Call:
    closure = draw.pick("closure", {"is left out": OMIT, "is given": True})
    return Call(**weights_and_gradients(draw), closure=closure)


_CLEARED = """
def clear(optimizer):
    optimizer.{call}
{lib}_with_idle_steps(clear, params, gradients, idle)
"""
helper("""
def $lib_with_idle_steps(clear, params, gradients, idle):
    # In the `idle` steps the loss does not depend on the last parameter.
    tensors = $lib_trainable(params)
    optimizer = $lib_adam(tensors)
    weights = {}
    for count, current in enumerate(zip(*gradients), 1):
        clear(optimizer)
        $lib_backpropagate(tensors[:-1] if count in idle else tensors, current)
        optimizer.step()
        weights[f"step {count}"] = $lib_flat_weights(tensors)
    return weights
""")


@case(
    f"{_TORCH}.zero_grad",
    "(params, gradients, idle, set_to_none=True)",
    script=_CLEARED.format(call="zero_grad($rest)", lib="torch"),
    **_OPTIONS,
)
def zero_grad(draw: Draw) -> Call:
    use = {"are all in use": (), "include one that some steps do not use": (3, 4, 8)}
    return Call(
        **weights_and_gradients(draw),
        idle=draw.pick("params.use", use),
        set_to_none=draw.flag("set_to_none"),
    )


exclude(
    f"{_TORCH}.zero_grad",
    "Only instances have this name, as an alias of clear_grad; that pair calls it.",
    f"{_PADDLE}.clear_gradients",
)
port(
    f"{_TORCH}.zero_grad",
    f"{_PADDLE}.clear_grad",
    call=_CLEARED.format(call="clear_gradients($given(set_to_zero=not set_to_none))", lib="paddle"),
)

helper("""
def $lib_with_added_group(add, params, gradients, settings, grouped, is_adam):
    # The last parameter joins before the fourth step.
    tensors = $lib_trainable(params)
    first = [{"params": tensors[:-1]}] if grouped else tensors[:-1]
    optimizer = $lib_adam(first) if is_adam else $lib_sgd(first)
    weights = {}
    for count, current in enumerate(zip(*gradients), 1):
        if count == 4:
            add(optimizer, {"params": tensors[-1:], **settings})
        $lib_train_step(optimizer, tensors if count >= 4 else tensors[:-1], current)
        weights[f"step {count}"] = $lib_flat_weights(tensors)
    return weights
""")
_ADDED = "$lib_with_added_group(add, params, gradients, param_group, grouped, is_adam)"


@case(
    f"{_TORCH}.add_param_group",
    "(params, gradients, param_group, grouped, is_adam)",
    script=f"def add(optimizer, group):\n    optimizer.$name(group)\n{_ADDED}",
    **_OPTIONS,
)
def add_param_group(draw: Draw) -> Call:
    settings = {
        "has only params": {},
        "has its own lr": {"lr": 0.05},
        "has its own weight_decay": {"weight_decay": DECAY},
    }
    built = {"was built from groups": True, "was built from a flat list": False}
    return Call(
        **weights_and_gradients(draw),
        param_group=draw.pick("param_group", settings),
        grouped=draw.pick("the optimizer.params", built),
        is_adam=draw.pick("the optimizer.class", {"is SGD": False, "is Adam": True}),
    )


helper("""
def saved_moments(state, shape):
    if isinstance(state, dict):
        return [x for item in state.values() for x in saved_moments(item, shape)]
    return [state] if tuple(getattr(state, "shape", ())) == shape else []
""")


@case(
    f"{_TORCH}.state_dict",
    "(params, gradients, key=None)",
    script="""
    tensors = $lib_trainable(params)
    optimizer = $lib_adam(tensors)
    saved = {}
    for count, current in enumerate(zip(*gradients), 1):
        $lib_train_step(optimizer, tensors, current)
        state = optimizer.state_dict()
        moments = saved_moments(state[key] if key else state, current[0].shape)
        saved[f"step {count}"] = $lib_flat_weights(moments)
    saved
    """,
    **_OPTIONS,
)
def state_dict(draw: Draw) -> Call:
    use = {"is searched for the moments": OMIT, "is indexed by 'state'": "state"}
    return Call(**weights_and_gradients(draw), key=draw.pick("the result", use))


helper("""
def torch_in_new_process(work):
    return work()
""")
helper("""
def paddle_in_new_process(work):
    # Paddle numbers the names in a state dict by how many optimizers the process has made.
    with paddle.utils.unique_name.guard():
        return work()
""")


@case(
    f"{_TORCH}.load_state_dict",
    "(params, gradients, lr)",
    script="""
    tensors = $lib_trainable(params)
    steps = list(enumerate(zip(*gradients), 1))
    weights = {}
    def train(optimizer, steps, state=None):
        if state:
            optimizer.load_state_dict(state)
        for count, current in steps:
            $lib_train_step(optimizer, tensors, current)
            weights[f"step {count}"] = $lib_flat_weights(tensors)
        return optimizer.state_dict()
    saved = $lib_in_new_process(lambda: train($lib_adam(tensors), steps[:6]))
    $lib_in_new_process(lambda: train($lib_adam(tensors, lr), steps[6:], saved))
    weights
    """,
    **_OPTIONS,
)
def load_state_dict(draw: Draw) -> Call:
    rates = {"was built with the saved lr": RATE, "was built with another lr": 0.1}
    return Call(**weights_and_gradients(draw), lr=draw.pick("the optimizer", rates))
