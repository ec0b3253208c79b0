"""What programs call to write and read a layer's tensors, by torch's names and in its layout."""

from opdiff.programs.helpers import helper

TRAINED, UNLOADED = "the trained parameters", "unloaded"
WRONG_LAYOUT = "undeclared layout"

helper('''
@functools.lru_cache(maxsize=512)
def generated(name, shape):
    """The same weights on both sides, exact in every float dtype."""
    stream = np.random.RandomState(zlib.crc32(name.encode()))
    values = np.asarray(stream.randint(-64, 65, shape, "int8"), "float32") / 64
    if len(shape) > 1:
        return values / 2 ** round(np.log2(max(values[0:1].size, 1)) / 2 - 1)
    return abs(values) + 0.5 if name.endswith("_var") else values + np.copysign(0.5, values)
''')
helper("""
def torch_tensors(layer):
    held = {**dict(layer.named_parameters()), **dict(layer.named_buffers())}
    return {name: x for name, x in held.items() if x.is_floating_point()}
""")
helper("""
def mindspore_tensors(layer):
    buffers = layer.named_buffers() if hasattr(layer, "named_buffers") else ()
    held = {**dict(layer.parameters_and_names()), **dict(buffers)}
    return {name: x for name, x in held.items() if "Float" in str(x.dtype)}
""")
helper("""
def paddle_tensors(layer):
    held = {**dict(layer.named_parameters()), **dict(layer.named_buffers())}
    return {name: x for name, x in held.items() if x.is_floating_point()}
""")
helper("""
def torch_trained(layer):
    return {name: x for name, x in torch_tensors(layer).items() if x.requires_grad}
""")
helper("""
def mindspore_trained(layer):
    return {name: x for name, x in layer.parameters_and_names() if x.requires_grad}
""")
helper("""
def paddle_trained(layer):
    return {name: x for name, x in layer.named_parameters() if not x.stop_gradient}
""")
for lib, frozen in {
    "torch": "requires_grad = False",
    "mindspore": "requires_grad = False",
    "paddle": "stop_gradient = True",
}.items():
    helper(f"""
    def {lib}_freeze(layer):
        for weight in {lib}_trained(layer).values():
            weight.{frozen}
    """)

helper("""
def torch_assign(tensor, values):
    tensor.data.copy_(torch.tensor(values))
""")
helper("""
def mindspore_assign(tensor, values):
    tensor.set_data(mindspore.Tensor(values, tensor.dtype))
""")
helper("""
def paddle_assign(tensor, values):
    tensor.set_value(paddle.to_tensor(values).astype(tensor.dtype))
""")
helper(f'''
def $lib_load(layer, shapes, names, given=None):
    """`names` has the target's names for torch's: `.T` transposes, and several split the rows."""
    held = $lib_tensors(layer)
    for name, shape in shapes.items():
        parts = names.get(name, name).split()
        whole = given[name] if given else generated(name, shape)
        for part, values in zip(parts, np.split(np.atleast_1d(whole), len(parts))):
            values = values.T if part.endswith(".T") else values
            tensor = held.get(part.removesuffix(".T"))
            if tensor is not None and np.prod(tensor.shape) == values.size:
                sides = tuple(n for n in tensor.shape if n != 1)
                fits = sides in (values.squeeze().shape, (values.size,))
                assert fits, f"{WRONG_LAYOUT}: {{name}} is {{values.shape}}, not {{sides}}"
                $lib_assign(tensor, values.reshape(tensor.shape).copy())
''')
helper('''
def in_torch_layout(arrays, shapes, names):
    """Those of the target's arrays that torch has too."""
    found = {}
    for name, shape in shapes.items():
        parts = [(p.removesuffix(".T"), p.endswith(".T")) for p in names.get(name, name).split()]
        if all(arrays.get(part) is not None for part, _ in parts):
            pieces = [arrays[part].T if turned else arrays[part] for part, turned in parts]
            whole = np.concatenate(pieces) if len(pieces) > 1 else pieces[0]
            found[name] = whole.reshape(shape) if whole.size == np.prod(shape) else whole
    return found
''')
helper(f'''
def $lib_state(layer, shapes, names):
    """Which parameters train, and what the smaller tensors hold now."""
    held = $lib_tensors(layer)
    origins = {{part.removesuffix(".T"): n for n in shapes for part in names.get(n, n).split()}}
    trained = sorted({{origins.get(name, name) for name in $lib_trained(layer)}})
    small = {{name: shape for name, shape in shapes.items() if np.prod(shape) <= 4096}}
    arrays = {{name: $lib_numpy(x) for name, x in held.items() if origins.get(name) in small}}
    return {{
        "{TRAINED}": ", ".join(trained) or "none",
        **in_torch_layout(arrays, small, names),
        "{UNLOADED}": " ".join(name for name in held if name not in origins),
    }}
''')
helper('''
def $lib_initial(build, count, shapes, names):
    """For each tensor, its first elements in each of `count` new layers."""
    pools = {}
    for _ in range(count):
        arrays = {name: $lib_numpy(x) for name, x in $lib_tensors(build()).items()}
        for name, values in in_torch_layout(arrays, shapes, names).items():
            pools.setdefault(name, []).append(values.ravel()[: 4000 // count])
    return {name: np.concatenate(pool) for name, pool in pools.items()}
''')
