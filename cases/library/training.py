"""Modules, optimizers, schedulers and clipping, each driven in its target's way."""

from opdiff.declare import helper, port

from ..containers.loaders import EPOCH
from ..containers.loading import RESULT
from ..containers.modes import CAST, CLEARED, SWITCHED
from ..containers.registration import ADDED
from ..containers.traversal import LISTED, NAMED, NUMBERED, STATE
from ..training.rates import STEPS
from .common import MINDSPORE, PADDLE

LIBRARIES = {"paddle": PADDLE, "mindspore": MINDSPORE}

# The cases build a model from the target's own class. Its children stay so.
helper("""
def with_base(base, model):
    model.__class__ = type("Model", (base, type(model)), {})
    return model
""")
# Whether a plain tensor becomes a buffer depends on the class of the layer that it is assigned to.
helper("""
def built_anew(base, layer, built):
    if layer not in built:
        new = built[layer] = base()
        for name, x in layer.named_buffers(recurse=False):
            if name == "table":
                new.table = x
            else:
                new.register_buffer(name, x)
        for name, child in layer._sub_layers.items():
            setattr(new, name, built_anew(base, child, built))
    return built[layer]
""")


def _method(lib: str, name: str, script: str, making: str = "with_base({}, model)") -> None:
    module = f"{LIBRARIES[lib]}.nn.Module"
    made = f"model = {making.format(module)}\n"
    built = "model = $lib_model()\n"
    script = script.strip()
    call = script.replace(built, built + made) if built in script else made + script
    port(f"torch.nn.Module.{name}", f"{module}.{name}", call=call.replace("$lib", lib))


_APPLIED = """
visited = []
returned = model.apply(lambda layer: visited.append(layer.number))
visited, returned is model
"""
_BUFFERED = ADDED.format("tensor", "tensor").rstrip() + ", list(model.named_buffers())"
for lib in LIBRARIES:
    _method(lib, "parameters", LISTED)
    _method(lib, "named_parameters", LISTED)
    _method(lib, "children", NUMBERED)
    _method(lib, "named_children", NAMED)
    _method(lib, "modules", NUMBERED)
    _method(lib, "named_modules", NAMED)
    _method(lib, "apply", _APPLIED)
    _method(lib, "add_module", ADDED.format("module", "module"))
    _method(lib, "register_buffer", _BUFFERED)

# The case's child overrides `train` and calls its parent's, which a native cell lacks.
_OVERRIDING = f"""
if hasattr(model.head, "train"):
    model.head.__class__ = type("Head", (type(model.head), {MINDSPORE}.nn.Module), {{}})"""
for name, call in {"train": "model.train($rest)", "eval": "model.eval()"}.items():
    _method("paddle", name, SWITCHED.format(call))
    _method("mindspore", name, _OVERRIDING + SWITCHED.format(call))

for name in ("buffers", "named_buffers"):
    _method("paddle", name, LISTED, "built_anew({}, model, {{}})")
_method("paddle", "state_dict", STATE.format("$rest"))
_method(
    "paddle", "load_state_dict", f"missing, unexpected = model.$name(state_dict, $rest)\n{RESULT}"
)
_method("paddle", "zero_grad", CLEARED.format("model.$name($rest)"))
_method(
    "paddle",
    "to",
    CAST.format(
        "model.to(dtype) if by_position else model.to($given(device, dtype, non_blocking))"
    ),
)

port("torch.nn.parameter.Parameter", f"{PADDLE}.nn.Parameter")
port(
    ("torch.nn.Parameter", "torch.nn.parameter.Parameter"),
    f"{MINDSPORE}.nn.Parameter",
    call="""
    parameter, gradient = $api(data, $rest), None
    if trained:
        gradient = mindspore.grad(lambda: (parameter * parameter).sum(), None, parameter)()
    parameter, parameter.requires_grad, gradient
    """,
)

port(
    "torch.nn.utils.clip_grad_norm_",
    f"{MINDSPORE}.nn.utils.clip_grad_norm_",
    call="""
    clipped = [gradient * 1 for gradient in gradients]
    norm = $api(clipped, max_norm, $rest)
    norm if wants_norm else clipped
    """,
)

port(
    "torch.optim.Optimizer",
    f"{PADDLE}.optim.Optimizer",
    call="""
    class Descent($api):
        @paddle.no_grad()
        def step(self):
            for settings in self.param_groups:
                for p in settings["params"]:
                    p.subtract_(settings["lr"] * p.grad)
    paddle_trajectory(lambda params: Descent(params, {"lr": lr}), params, gradients)
    """,
)
port(
    "torch.optim.Optimizer",
    f"{MINDSPORE}.optim.Optimizer",
    call="""
    class Descent($api):
        def construct(self, gradients):
            for p, gradient in zip(self.parameters, gradients):
                mindspore.ops.assign(p, p - self.param_groups[0]["lr"] * gradient)
    mindspore_trajectory(lambda params: Descent(params, {"lr": lr}), params, gradients)
    """,
)

_TRAINING = f"""
tensors = paddle_trainable(params)
optim, weights = {PADDLE}.optim, {{}}
steps = list(enumerate(zip(*gradients), 1))
"""
_OPTIMIZER_METHODS = {
    "zero_grad": """
optimizer = optim.Adam(tensors, 0.03)
for count, current in steps:
    optimizer.zero_grad($rest)
    paddle_backpropagate(tensors[:-1] if count in idle else tensors, current)
    optimizer.step()
    weights[f"step {count}"] = paddle_flat_weights(tensors)
""",
    "add_param_group": """
first = [{"params": tensors[:-1]}] if grouped else tensors[:-1]
optimizer = (optim.Adam if is_adam else optim.SGD)(first, 0.03)
for count, current in steps:
    if count == 4:
        optimizer.add_param_group({"params": tensors[-1:], **param_group})
    paddle_train_step(optimizer, tensors if count >= 4 else tensors[:-1], current)
    weights[f"step {count}"] = paddle_flat_weights(tensors)
""",
    "load_state_dict": """
optimizer = optim.Adam(tensors, 0.03)
for count, current in steps:
    if count == 7:
        saved, optimizer = optimizer.state_dict(), optim.Adam(tensors, lr)
        optimizer.load_state_dict(saved)
    paddle_train_step(optimizer, tensors, current)
    weights[f"step {count}"] = paddle_flat_weights(tensors)
""",
}
for name, script in _OPTIMIZER_METHODS.items():
    port(
        f"torch.optim.Optimizer.{name}",
        f"{PADDLE}.optim.Optimizer.{name}",
        call=f"{_TRAINING}{script.strip()}\nweights",
    )

for lib, package in LIBRARIES.items():
    helper(f"""
    def {lib}_library_rates(make_scheduler, lr, last_epoch=-1, metrics=None, with_momentum=False):
        weights = {lib}_trainable({{"weight": np.ones(1, "float32")}})
        optimizer = {package}.optim.SGD(weights, lr, momentum=0.9)
        scheduler = resumed_scheduler(make_scheduler, optimizer, last_epoch)
        settings, rates = optimizer.param_groups[0], []
        for at in range(len(metrics) if metrics else {STEPS}):
            if at:
                scheduler.step(*[metrics[at - 1]] if metrics else [])
            rate = settings["lr"]
            rates.append((rate, settings["momentum"]) if with_momentum else rate)
        return rates_by_step(rates)
    """)

_BUILT = "$lib_library_rates(lambda optimizer, last_epoch: $api(optimizer, $rest{}), {})"
_INVERSE_TIME = """
class InverseTime($api):
    def get_lr(self):
        return [base / (1 + decay * self.last_epoch) for base in self.base_lrs]
$lib_library_rates(InverseTime, lr, last_epoch)
"""
_SCHEDULERS = {
    "LRScheduler": _INVERSE_TIME,
    "CosineAnnealingLR ExponentialLR LambdaLR LinearLR MultiplicativeLR MultiStepLR StepLR": (
        _BUILT.format(", $given(last_epoch)", "lr, last_epoch")
    ),
    "CyclicLR OneCycleLR": _BUILT.format("", "0.1, with_momentum=True"),
    "ReduceLROnPlateau": _BUILT.format("", "lr, metrics=metrics"),
}
for lib, package in LIBRARIES.items():
    for names, script in _SCHEDULERS.items():
        for path in (f"optim.lr_scheduler.{name}" for name in names.split()):
            port(f"torch.{path}", f"{package}.{path}", call=script.replace("$lib", lib))

port("torch.utils.data.distributed.DistributedSampler", f"{PADDLE}.utils.data.DistributedSampler")
# The case gives a stream as the function that `GeneratorDataset` takes.
port(
    "torch.utils.data.DataLoader",
    f"{MINDSPORE}.utils.data.DataLoader",
    call="""
class Stream(mindspore.dataset.dataloader.IterableDataset):
    def __iter__(self):
        return dataset()
loader = $api(Stream() if callable(dataset) else dataset, $given(shuffle), $rest)"""
    + EPOCH,
)
