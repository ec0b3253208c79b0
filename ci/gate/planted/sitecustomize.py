"""Plants a regression in a real framework, for an interpreter that has this folder on its path.

The file that $PLANTED names says which: `paddle.matmul scaled`. It is read for each call, so one
import serves them all. A framework's own calls of the API are left alone, as they are for a kernel
that only this name reaches.
"""

import functools
import importlib
import inspect
import os
import random
import sys
from pathlib import Path

_DEPTH = []


def _is_float(value):
    return "float" in str(getattr(value, "dtype", "")).lower() or isinstance(value, float)


def _mapped(change, value):
    if isinstance(value, (list, tuple)) and not hasattr(value, "_fields"):
        return type(value)(_mapped(change, item) for item in value)
    if isinstance(value, tuple):
        return type(value)(*(_mapped(change, item) for item in value))
    return change(value)


def _scaled(result, factor):
    """Integers are off by one, and booleans wrong."""

    def change(value):
        dtype = str(getattr(value, "dtype", "")).lower()
        if _is_float(value) or "complex" in dtype:
            return (value * factor).astype(value.dtype) if dtype else value * factor
        if isinstance(value, int):
            return not value if isinstance(value, bool) else value + 1
        if "bool" in dtype:
            return ~value
        return (value + 1).astype(value.dtype) if "int" in dtype else value

    return _mapped(change, result)


def _spoilt(fault, call, arguments):
    if fault == "raises":
        raise ValueError("planted")
    if fault == "float64" and any(
        "float64" in str(getattr(a, "dtype", "")).lower() for a in arguments
    ):
        raise RuntimeError("Selected wrong DataType. Select CPU operator[X] fail!")
    result = call()
    factors = {"scaled": 1.05, "varying": random.SystemRandom().uniform(1.05, 1.1), "zeros": 0.0}
    return _scaled(result, factors[fault]) if fault in factors else result


def _wrapped(api, function):
    @functools.wraps(function)
    def planted(*arguments, **keywords):
        call = functools.partial(function, *arguments, **keywords)
        name, _, fault = Path(os.environ["PLANTED"]).read_text().partition(" ")
        is_programs = sys._getframe(1).f_code.co_filename == "<program>"
        if name != api or _DEPTH or not is_programs:
            return call()
        _DEPTH.append(api)
        try:
            return _spoilt(fault, call, arguments)
        finally:
            _DEPTH.pop()

    return planted


def plant(api):
    root, *path, name = api.split(".")
    owner = importlib.import_module(root)
    for part in path:
        owner = getattr(owner, part, None) or importlib.import_module(f"{owner.__name__}.{part}")
    found = getattr(owner, name)
    if inspect.isclass(found):
        # In a subclass, since several names may share the class.
        call = _wrapped(api, found.__call__)
        setattr(owner, name, type(found.__name__, (found,), {"__call__": call}))
    elif inspect.isdatadescriptor(found):
        setattr(owner, name, property(_wrapped(api, lambda tensor: found.__get__(tensor))))
    else:
        setattr(owner, name, _wrapped(api, found))


for api in os.environ.get("PLANTED_IN", "").split():
    if api.partition(".")[0] in sys.orig_argv:
        plant(api)
for assignment in os.environ.get("PLANTED_VERSIONS", "").split():
    framework, _, version = assignment.partition("=")
    if framework in sys.orig_argv:
        importlib.import_module(framework).__version__ = version
