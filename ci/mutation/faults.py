"""General faults, planted in the real torch. This file runs inside the torch worker."""

import contextlib
import functools

import torch

CONDITIONS = {
    "rank": lambda x, rank: x.ndim == rank,
    "dtype": lambda x, name: x.dtype == getattr(torch, name),
    "negative": lambda x, _: not x.is_complex() and bool((x < 0).any()),
    "long axis": lambda x, least: max(x.shape, default=0) >= least,
    "size-1 axis": lambda x, _: 1 in x.shape,
    "real size": lambda x, least: max(x.shape, default=0) >= least,
}
_OF_GRADIENTS = {
    "gradient: 1% too large": lambda g, x: g * 1.01,
    "gradient: zero": lambda g, x: g * 0,
    "gradient: reversed": lambda g, x: g.flatten().flip(0).reshape(g.shape),
    "gradient: zero below 0": lambda g, x: g * (x.real >= 0),
    "gradient: NaN at 0": lambda g, x: g.masked_fill(x == 0, float("nan")),
    "gradient: doubled in 3-d": lambda g, x: g * (1 + (x.ndim == 3)),
    "gradient: no second order": lambda g, x: g.detach() + 0 * g,
    "gradient: doubled if alone": lambda g, x: g * 2,
}
_OF_CALLS = {
    "spelling: by position": lambda args, kwargs, count: len(args) > count,
    "spelling: by keyword": lambda args, kwargs, name: name in kwargs,
    "spelling: a list": lambda args, kwargs, _: list in map(type, (*args, *kwargs.values())),
    "meeting": lambda args, kwargs, _: _nan_meets_zero(*_tensors([*args, *kwargs.values()])),
}
_OF_DRAWS = {
    "distribution: wide": lambda x: x * 1.5 if x.is_floating_point() else x,
    "distribution: shifted": lambda x: x + x.std() / 3 if x.is_floating_point() else x,
}


@contextlib.contextmanager
def planted(api, names, fault, detail):
    """Replace `api`, whose parameters are `names`, by a faulty version of itself."""
    *path, name = api.split(".")
    owner = functools.reduce(getattr, path[1:], torch)
    real = getattr(owner, name)

    def faulty(*args, **kwargs):
        # torch's own code may call the API again, and one fault is enough.
        setattr(owner, name, real)
        try:
            return _with_fault(real, names, fault, detail, list(args), kwargs)
        finally:
            setattr(owner, name, faulty)

    setattr(owner, name, faulty)
    try:
        yield
    finally:
        setattr(owner, name, real)


def _with_fault(real, names, fault, detail, args, kwargs):
    first = next(_tensors([*args, *kwargs.values()]), None)
    if fault in ("ignores", "default", "axis"):
        _change_argument(names, fault, detail, args, kwargs, first)
        return real(*args, **kwargs)
    if fault.startswith("gradient"):
        return _with_wrong_gradient(real, fault, detail, args, kwargs)
    if fault in _OF_DRAWS:
        return _spoiled(real(*args, **kwargs), _OF_DRAWS[fault])
    if fault == "spelling: out ignored":
        kwargs.pop("out", None)
        return real(*args, **kwargs)
    if fault in _OF_CALLS:
        strikes, result = _OF_CALLS[fault](args, kwargs, detail), real(*args, **kwargs)
        return _spoiled(result, lambda x: _wrong(_without_nan(x))) if strikes else result
    strikes = fault not in CONDITIONS or (first is not None and CONDITIONS[fault](first, detail))
    result = real(*args, **kwargs)
    if not strikes:
        return result
    return _spoiled(result, {"error": _slightly_off, "NaN": _without_nan}.get(fault, _wrong))


def _with_wrong_gradient(real, fault, place, args, kwargs):
    """Spoil the gradient of the call's `place`th differentiated tensor."""
    tensors = [x for x in _tensors([*args, *kwargs.values()]) if x.requires_grad]
    floats = [x for x in _tensors([*args, *kwargs.values()]) if x.is_floating_point()]
    if fault.endswith("alone") and not 1 == len(tensors) < len(floats):
        return real(*args, **kwargs)
    if place < len(tensors):
        before = tensors[place].detach().clone()
        tensors[place].register_hook(lambda g: g if g is None else _OF_GRADIENTS[fault](g, before))
    return real(*args, **kwargs)


def _change_argument(names, fault, detail, args, kwargs, first):
    name, value = detail
    place, key = (kwargs, name) if name in kwargs else (args, names.index(name))
    given = name in kwargs or key < len(args)
    if fault == "default":
        if not given:
            kwargs[name] = value
    elif not given:
        return
    elif fault == "axis":
        if type(place[key]) is int and first is not None and -first.ndim <= place[key] < first.ndim:
            place[key] = (place[key] + 1) % first.ndim
    elif place is kwargs:
        del kwargs[name]
    else:
        args[key] = torch.ones_like(args[key]) if torch.is_tensor(args[key]) else value


def _nan_meets_zero(first=None, second=None, *_):
    is_pair = second is not None and first.shape == second.shape and not first.is_complex()
    return is_pair and bool((first.isnan() & (second == 0)).any())


def _tensors(values):
    for value in values:
        if torch.is_tensor(value):
            yield value
        elif isinstance(value, (list, tuple)):
            yield from _tensors(value)


def _spoiled(result, spoil):
    if isinstance(result, (list, tuple)):
        return [_spoiled(item, spoil) for item in result]
    return spoil(result) if torch.is_tensor(result) else result


def _slightly_off(x):
    return x * (1 + 1e-4) if x.is_floating_point() or x.is_complex() else x


def _without_nan(x):
    return torch.where(x.isnan(), torch.zeros_like(x), x) if x.is_floating_point() else x


def _wrong(x):
    return ~x if x.dtype == torch.bool else x * 2 + 1
