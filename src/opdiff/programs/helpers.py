"""Functions that programs share. A worker defines each once, and a reproducer shows it."""

import re
import textwrap
from functools import cache, lru_cache
from typing import Any

import numpy as np

from opdiff.errors import CaseError
from opdiff.programs.dialects import DIALECTS

_HELPERS: dict[str, str] = {}
_DEFINITION = re.compile(r"(?m)^(?:def|class) (\w+)")
_WORD = re.compile(r"(?<![\w.])\w+(?=[()])")


def helper(source: str) -> None:
    """Declare one function or class for programs to call. With `$lib`, one for each framework."""
    source = textwrap.dedent(source).strip()
    for text in {source.replace("$lib", name) for name in DIALECTS}:
        names = _DEFINITION.findall(text)
        if len(names) != 1:
            raise CaseError(f"a helper must define one name, not {names}")
        if _HELPERS.setdefault(names[0], text) != text:
            raise CaseError(f"the helper {names[0]} is declared twice")
    helpers_of.cache_clear()


@lru_cache(maxsize=4096)
def helpers_of(source: str) -> tuple[str, ...]:
    """The definitions that `source` calls, each after those that it needs."""
    own = _DEFINITION.findall(source)
    called = [name for name in _WORD.findall(source) if name in _HELPERS and name not in own]
    needed = (text for name in called for text in (*helpers_of(_HELPERS[name]), _HELPERS[name]))
    return tuple(dict.fromkeys(needed))


@cache
def defined(name: str) -> Any:
    """A helper that needs only numpy, for use outside a worker."""
    scope: dict[str, Any] = {"np": np}
    exec(_HELPERS[name], scope)
    return scope[name]


helper("""
def torch_numpy(x):
    return (x.float() if x.dtype == torch.bfloat16 else x).numpy(force=True).copy()
""")
helper("""
def mindspore_numpy(x):
    return (x.astype(mindspore.float32) if str(x.dtype) == "BFloat16" else x).asnumpy().copy()
""")
helper("""
def paddle_numpy(x):
    return (x.astype("float32") if x.dtype == paddle.bfloat16 else x).numpy()
""")
