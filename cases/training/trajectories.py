"""Parameters, gradients for a run of steps, and the helpers that take an optimizer through it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from opdiff.declare import OMIT, Array, Draw, Shape, alone, helper

NO_GRADIENT = "An update is not differentiated."
RATE = 0.03
"""A wrong step is over 1% of a weight, yet a bias correction in float32 stays within rounding."""
DECAY = 0.1
OWN_RATE = {"has a group with its own lr": {"lr": 0.05}}
OWN_DECAY = {
    "has a group with its own weight_decay": alone({"weight_decay": 0.3}),
    "has a group whose weight_decay is the integer 0": alone({"weight_decay": 0}),
}

# Gradients that fall and rise again tell a running maximum from a running mean.
_SCALES = np.array([1, 1, 1, 1, 0.02, 0.02, 0.02, 0.02, 1, 1, 1, 1])
_DENSE = {"fc.weight": (2, 3), "fc.bias": (2,)}
_NORM = {"norm.gamma": (3,), "norm.beta": (2,)}


def signed(draw: Draw, name: str, shape: Shape) -> Any:
    """Magnitudes from 0.5 to 2, of which a third are negative."""
    sizes = draw.plain(name, "float32", shape, (0.5, 2.0)).data
    return np.where(draw.integers(f"{name}/sign", shape, 3) == 0, -sizes, sizes)


def _with_zeros(gradients: Any) -> Any:
    """One weight never gets a gradient, nor does any in the first step and in a later one."""
    gradients = gradients.copy()
    gradients.reshape(len(gradients), -1)[:, 0] = 0
    gradients[[0, 9]] = 0
    return gradients


def weights_and_gradients(draw: Draw, by_name: bool = False) -> dict[str, Any]:
    """`params` by name, and for each its `gradients`, with the steps along the first axis."""
    layers = {"are named fc.weight and fc.bias": _DENSE}
    other = _NORM if by_name else alone(_NORM)
    shapes = draw.pick("params.names", {**layers, "are named norm.gamma and norm.beta": other})
    fill = draw.pick(
        "gradients.values",
        {
            "are near 1": lambda values: values,
            "are near 1e-7": lambda values: values * 1e-7,
            "have zeros": alone(_with_zeros),
        },
    )
    params, gradients = {}, []
    for name, shape in shapes.items():
        params[name] = Array(signed(draw, name, shape))
        values = signed(draw, f"{name}/gradients", (len(_SCALES), *shape))
        gradients.append(Array(fill((values.T * _SCALES).T).astype("float32")))
    return {"params": params, "gradients": gradients}


def last_group(draw: Draw, settings: Mapping[str, Any]) -> Any:
    """The settings of a group that holds the last parameter."""
    return draw.pick("params.groups", {"is a flat list": OMIT, **settings})


def trained(lib: str, optimizer: str) -> str:
    """The trajectory of the optimizer that an expression over `params` builds."""
    return f"{lib}_trajectory(lambda params: {optimizer}, params, gradients, $given(group))"


helper("""
def torch_trainable(params):
    return [torch.nn.Parameter(torch.tensor(data)) for data in params.values()]
""")
helper("""
def mindspore_trainable(params):
    return [mindspore.Parameter(mindspore.Tensor(x.copy()), name) for name, x in params.items()]
""")
helper("""
def paddle_trainable(params):
    tensors = []
    for name, data in params.items():
        values = paddle.nn.initializer.Assign(data.copy())
        tensor = paddle.create_parameter(data.shape, data.dtype.name, default_initializer=values)
        tensor.name = name
        tensors.append(tensor)
    return tensors
""")
helper("""
def torch_backpropagate(tensors, gradients):
    loss = sum((x * torch.tensor(g)).sum() for x, g in zip(tensors, gradients))
    loss.backward()
    return loss
""")
helper("""
def paddle_backpropagate(tensors, gradients):
    loss = sum((x * paddle.to_tensor(g)).sum() for x, g in zip(tensors, gradients))
    loss.backward()
    return loss
""")
helper("""
def torch_clear_gradients(optimizer):
    optimizer.zero_grad()
""")
helper("""
def paddle_clear_gradients(optimizer):
    optimizer.clear_grad()
""")
helper("""
def torch_train_step(optimizer, tensors, gradients):
    for x, gradient in zip(tensors, gradients):
        x.grad = torch.tensor(gradient)
    optimizer.step()
""")
helper("""
def paddle_train_step(optimizer, tensors, gradients):
    optimizer.clear_grad()
    paddle_backpropagate(tensors, gradients)
    optimizer.step()
""")
helper("""
def mindspore_train_step(optimizer, tensors, gradients):
    optimizer(tuple(mindspore.Tensor(gradient.copy()) for gradient in gradients))
""")
helper("""
def $lib_flat_weights(tensors):
    return np.concatenate([$lib_numpy(x).ravel() for x in tensors])
""")
helper("""
def $lib_trajectory(make_optimizer, params, gradients, group=None, step=None):
    # The weights after each step. With `group`, the last parameter has those settings.
    tensors = $lib_trainable(params)
    groups = [{"params": tensors[:-1]}, {"params": tensors[-1:], **(group or {})}]
    optimizer = make_optimizer(groups if group else list(tensors))
    weights = {}
    for count, current in enumerate(zip(*gradients), 1):
        if step:
            step(optimizer, tensors, current)
        else:
            $lib_train_step(optimizer, tensors, current)
        weights[f"step {count}"] = $lib_flat_weights(tensors)
    return weights
""")
