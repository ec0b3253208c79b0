"""Faults planted in layers, optimizers, schedulers and distributions, inside the torch worker."""

import contextlib
import functools
import inspect

import torch


@contextlib.contextmanager
def planted(api, names, fault, detail):
    """Wrap the methods of the class `api` that the fault concerns."""
    cls = functools.reduce(getattr, api.split(".")[1:], __import__(api.partition(".")[0]))
    methods, faulty = FAULTS[fault]
    own = {name: vars(cls).get(name) for name in methods if hasattr(cls, name)}
    for name in own:
        setattr(cls, name, _wrapped(getattr(cls, name), faulty, detail))
    try:
        yield
    finally:
        for name, method in own.items():
            setattr(cls, name, method) if method else delattr(cls, name)


def _wrapped(real, faulty, detail):
    @functools.wraps(real)
    def method(self, *args, **kwargs):
        bound = inspect.signature(real).bind(self, *args, **kwargs)
        return faulty(self, lambda: real(*bound.args, **bound.kwargs), bound.arguments, detail)

    return method


def ignores(self, call, arguments, detail):
    arguments.pop(detail[0], None)
    call()


def default(self, call, arguments, detail):
    arguments.setdefault(*detail)
    call()


def on_parameter(change):
    def faulty(self, call, arguments, name):
        call()
        parameter = dict(self.named_parameters()).get(name)
        if parameter is not None and not torch.nn.parameter.is_lazy(parameter):
            change(parameter)

    return faulty


def on_buffers(mix):
    def faulty(self, call, arguments, detail):
        before = {name: x.clone() for name, x in self.named_buffers() if x.is_floating_point()}
        result = call()
        for name, old in before.items():
            new = self.get_buffer(name)
            new.data = mix(old, new).detach()
        return result

    return faulty


def in_mode(self, call, arguments, training):
    was = self.training
    self.train(training)
    try:
        return call()
    finally:
        self.train(was)


def forgets(self, call, arguments, detail):
    result = call()
    self.state.clear()
    return result


def oversteps(self, call, arguments, detail):
    parameters = [p for group in self.param_groups for p in group["params"]]
    before = [p.detach().clone() for p in parameters]
    result = call()
    for parameter, old in zip(parameters, before, strict=True):
        parameter.data += 0.01 * (parameter.data - old)
    return result


def skips(self, call, arguments, which):
    self.faulty_steps = getattr(self, "faulty_steps", 0) + 1
    return None if self.faulty_steps == which else call()


def on_draws(change):
    def faulty(self, call, arguments, detail):
        x = call()
        return change(x, x.median(0).values) if x.ndim and x.is_floating_point() else x

    return faulty


_BUILD, _CALL, _STEP, _DRAW = ("__init__",), ("forward",), ("step",), ("sample", "rsample")
FAULTS = {
    "ignores": (_BUILD, ignores),
    "default": (_BUILD, default),
    "gradient of a weight": (_BUILD, on_parameter(lambda p: p.register_hook(lambda g: g * 1.01))),
    "state: frozen weight": (_BUILD, on_parameter(lambda p: p.requires_grad_(False))),
    "distribution: initial weight": (_BUILD, on_parameter(lambda p: p.data.mul_(2))),
    "state: stale buffers": (_CALL, on_buffers(lambda old, new: old)),
    "state: hasty buffers": (_CALL, on_buffers(lambda old, new: new + 0.01 * (new - old))),
    "state: fixed mode": (_CALL, in_mode),
    "state: forgotten moments": (_STEP, forgets),
    "state: long steps": (_STEP, oversteps),
    "state: skipped step": (_STEP, skips),
    "distribution: wide": (_DRAW, on_draws(lambda x, middle: middle + 1.5 * (x - middle))),
    "distribution: shifted": (_DRAW, on_draws(lambda x, middle: x + abs(x - middle).median() / 2)),
    "error": (("log_prob",), lambda self, call, arguments, detail: call() * (1 + 1e-4)),
}
