"""Results whose parts have names."""

from __future__ import annotations

from typing import Any

from mindspore import ops


def named(kind: Any, *parts: Any) -> Any:
    """A `kind` of named tuple, but a plain tuple in a compiled function.

    There, MindSpore gives a gradient of zero to whatever passes through a named tuple.
    """
    return kind(*parts) if ops.isconstant(parts) else parts
