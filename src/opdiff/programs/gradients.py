"""Programs that differentiate a call.

The cotangent goes straight to the call's backward pass, so no other kernel can take the blame.
Each `*_gradients` gives None for a tensor that no gradient reaches.
"""

from collections.abc import Sequence

from opdiff.programs.helpers import helper

OUTPUTS, GRADIENTS = "outputs", "gradients"

helper("""
def float_tensors(result):
    if isinstance(result, (list, tuple, dict)):
        items = result.values() if isinstance(result, dict) else result
        return [tensor for item in items for tensor in float_tensors(item)]
    dtype = "" if isinstance(result, (np.ndarray, np.generic)) else getattr(result, "dtype", "")
    return [result] if "float" in str(dtype).lower() or "complex" in str(dtype).lower() else []
""")
helper('''
def cotangent(place, output):
    """Weights of both signs for the elements of an output, exact in every dtype."""
    shape = tuple(output.shape)
    steps = np.arange(int(np.prod(shape))) + 5 * place + 3
    values = (steps * 17 % 29 - 11.5) / 8
    if "complex" in str(output.dtype).lower():
        return (values + 1j * (steps * 5 % 13 - 6.5) / 8).astype("complex64").reshape(shape)
    return values.astype("float32").reshape(shape)
''')
helper(f'''
def torch_gradients(forward, inputs, parameters={{}}):
    inputs = {{name: x.requires_grad_() for name, x in inputs.items()}}
    outputs = float_tensors(forward(**inputs))
    live = [(at, y) for at, y in enumerate(outputs) if y.requires_grad]
    weights = [torch.tensor(cotangent(at, y), dtype=y.dtype) for at, y in live]
    leaves = {{**inputs, **parameters}}
    found = [None] * len(leaves)
    if live:
        ys, xs = [y for _, y in live], list(leaves.values())
        found = torch.autograd.grad(ys, xs, weights, allow_unused=True)
    found = dict(zip(leaves, found))
    return {{
        "{OUTPUTS}": [torch_numpy(y) for y in outputs],
        "{GRADIENTS}": {{
            n: g if g is None else torch_numpy(g.to_dense()) for n, g in found.items()
        }},
    }}
''')
helper(f'''
def paddle_gradients(forward, inputs, parameters={{}}):
    for x in inputs.values():
        x.stop_gradient = False
    outputs = float_tensors(forward(**inputs))
    live = [(at, y) for at, y in enumerate(outputs) if not y.stop_gradient]
    weights = [paddle.to_tensor(cotangent(at, y)).astype(y.dtype) for at, y in live]
    if live:
        paddle.autograd.backward([y for _, y in live], weights)
    found = {{name: x.grad for name, x in {{**inputs, **parameters}}.items()}}
    return {{
        "{OUTPUTS}": [paddle_numpy(y) for y in outputs],
        "{GRADIENTS}": {{n: g if g is None else paddle_numpy(g) for n, g in found.items()}},
    }}
''')
helper(f'''
def mindspore_gradients(forward, inputs, parameters={{}}):
    def function(*tensors):
        return tuple(float_tensors(forward(*tensors)))

    outputs = function(*inputs.values())
    weights = tuple(mindspore.Tensor(cotangent(at, y), y.dtype) for at, y in enumerate(outputs))
    found = [None] * (len(inputs) + len(parameters))
    if outputs:
        grad = mindspore.ops.GradOperation(get_all=True, get_by_list=True, sens_param=True)
        both = grad(function, list(parameters.values()))(*inputs.values(), weights)
        found = [*both[0], *both[1]]
    found = dict(zip([*inputs, *parameters], found))
    return {{
        "{OUTPUTS}": [mindspore_numpy(y) for y in outputs],
        "{GRADIENTS}": {{n: g if g is None else mindspore_numpy(g) for n, g in found.items()}},
    }}
''')


# The gradients of a weighted sum of squares, which depend on the input even for a linear call.
helper("""
def torch_slopes(forward, inputs):
    ys = [y for y in float_tensors(forward(*inputs)) if y.requires_grad]
    assert not any(y.is_complex() for y in ys), "a target may lack the gradient of our product"
    weights = [torch.tensor(cotangent(at, y), dtype=y.dtype) * y for at, y in enumerate(ys)]
    return torch.autograd.grad(ys, inputs, weights, create_graph=True, allow_unused=True)
""")

helper("""
def paddle_slopes(forward, inputs):
    ys = [y for y in float_tensors(forward(*inputs)) if not y.stop_gradient]
    weights = [paddle.to_tensor(cotangent(at, y)).astype(y.dtype) * y for at, y in enumerate(ys)]
    return ys and paddle.grad(ys, inputs, weights, create_graph=True, allow_unused=True)
""")

helper("""
def mindspore_slopes(forward, inputs):
    def function(*tensors):
        return tuple(float_tensors(forward(*tensors)))

    ys = function(*inputs)
    weights = tuple(mindspore.Tensor(cotangent(at, y), y.dtype) * y for at, y in enumerate(ys))
    return mindspore.ops.GradOperation(get_all=True, sens_param=True)(function)(*inputs, weights)
""")


def differentiated(
    framework: str,
    steps: Sequence[str],
    variables: Sequence[str],
    twice: bool,
    parameters: str = "",
) -> list[str]:
    """Lines that leave the outputs and gradients of `steps`, which end in an expression."""
    *lines, expression = steps
    inputs = ", ".join(f'"{name}": {name}' for name in variables)
    names = ", ".join(variables)
    function = f"lambda {names}: {framework}_slopes(forward, [{names}])" if twice else "forward"
    arguments = ", ".join(filter(None, (function, f"{{{inputs}}}", parameters)))
    return [
        f"def forward({names}):",
        *(f"    {line}" for line in (*lines, f"return {expression}")),
        f"result = {framework}_gradients({arguments})",
    ]
