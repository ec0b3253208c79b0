"""Plants bugs in the real torch, for an interpreter that has this folder on its path."""

import functools
import os
import time

import torch

real = {name: getattr(torch, name) for name in dir(torch)}


def install(name, function):
    """A call with `out=` is left to the real function."""

    @functools.wraps(function)
    def planted(*arguments, **keywords):
        return (real[name] if "out" in keywords else function)(*arguments, **keywords)

    setattr(torch, name, planted)


def plant(function):
    install(function.__name__.rstrip("_"), function)


@plant
def argmin(input, dim=None, keepdim=False):
    """Ignores an argument."""
    return real["argmin"](input, dim=dim)


@plant
def argmax(input, dim=None, keepdim=False):
    """Swaps two axes."""
    return real["argmax"](
        input, dim={0: 1, 1: 0}.get(dim, dim) if input.ndim > 1 else dim, keepdim=keepdim
    )


@plant
def ceil(input):
    """Returns the wrong dtype."""
    result = real["ceil"](input)
    return result.float() if input.dtype == torch.float64 else result


@plant
def cos(input):
    """Has a relative error of 1e-4."""
    return real["cos"](input) * (1 + 1e-4)


@plant
def floor(input):
    if input.dtype == torch.int32 and input.ndim == 4:
        os.abort()
    return real["floor"](input)


@plant
def erf(input):
    while input.numel() == 0 and input.dtype == torch.float64:
        pass
    return real["erf"](input)


@plant
def erfc(input):
    """No bug: it is slow until its process has run for 6 s."""
    while time.process_time() < 6:
        pass
    return real["erfc"](input)


@plant
def atan(input):
    """Four bugs at once, the first of them everywhere."""
    if input.ndim == 4:
        raise ValueError("<script>alert('4-d')</script>")
    result = real["atan"](input) * (1 + 1e-4)
    if input.is_floating_point():
        result = result.abs().nan_to_num(nan=0.0)
    return result


@plant
def sinh(input):
    """Writes to its input."""
    result = real["sinh"](input)
    if input.ndim == 1:
        input.zero_()
    return result


@plant
def randn(*size, dtype=None):
    """Is 5% too wide."""
    return real["randn"](*size, dtype=dtype) * 1.05


@plant
def exp(input):
    """Wrong only at a length that the `ci` plan never draws."""
    result = real["exp"](input)
    return result * 2 if 7 in input.shape else result


@plant
def expm1(input):
    """Wrong only where four options meet, which the `ci` plan does not bring about."""
    result = real["expm1"](input)
    if input.dtype != torch.float64 or input.shape != (2, 3, 4):
        return result
    return result * 2 if ((input < -2) & (input > -16)).all() and input.min() < -8 else result


@plant
def t(input):
    """Accepts what torch rejects."""
    return input if input.ndim > 2 else real["t"](input)


shapes_seen = []


@plant
def tanh(input):
    """Is wrong once it has met another shape."""
    shapes_seen.append(input.shape)
    return real["tanh"](input) + (input.shape != shapes_seen[0])


# Returns the right result, but leaves its receiver as it was.
torch.Tensor.cosh_ = torch.Tensor.cosh


@plant
def unsqueeze(input, dim):
    """Copies where torch gives a view."""
    return real["unsqueeze"](input, dim).clone()


@plant
def argsort(input, dim=-1, descending=False, stable=False):
    """Orders ties its own way, as it may unless the sort is stable."""
    order = real["argsort"](input.flip(dim), dim=dim, descending=descending, stable=True)
    return (input.shape[dim] - 1 if input.ndim else 0) - order


def with_gradient(name, gradient):
    """Plants a function with the right result, and `gradient(input, cotangent)` in its backward."""

    class Planted(torch.autograd.Function):
        @staticmethod
        def forward(context, input):
            context.save_for_backward(input)
            return real[name](input)

        @staticmethod
        def backward(context, cotangent):
            return gradient(*context.saved_tensors, cotangent)

    def function(input):
        return (Planted.apply if input.is_floating_point() else real[name])(input)

    install(name, function)


# Wrong for negative input; a valid subgradient at 0; one that is not valid there.
with_gradient("square", lambda x, g: 2 * x.abs() * g)
with_gradient("abs", lambda x, g: torch.where(x >= 0, g, -g))
with_gradient("relu", lambda x, g: g * ((x > 0) + 2 * (x == 0)))


def at_ties(name, share):
    """Gives the first operand this share of the gradient where the two are equal."""

    def function(input, other):
        result = real[name](input, other)
        if not (input.requires_grad and other.requires_grad):
            return result
        ours, theirs = (x - x.detach() for x in (input, other))
        surplus = (share[0] - 0.5) * ours + (share[1] - 0.5) * theirs
        return result + torch.where((input == other) & input.isfinite(), surplus, 0).to(
            result.dtype
        )

    install(name, function)


at_ties("maximum", (1, 0))
at_ties("minimum", (1, 1))


class BatchNorm2d(torch.nn.BatchNorm2d):
    """Never updates its running mean, and starts with a bias of 1."""

    def reset_parameters(self):
        super().reset_parameters()
        if self.bias is not None:
            self.bias.data.fill_(1)

    def forward(self, input):
        mean = None if self.running_mean is None else self.running_mean.clone()
        result = super().forward(input)
        self.running_mean = mean
        return result


class GroupNorm(torch.nn.GroupNorm):
    """Keeps its scale under a name that no port declares."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.scale = torch.nn.Parameter(torch.ones(1))


torch.nn.BatchNorm2d, torch.nn.GroupNorm = BatchNorm2d, GroupNorm
