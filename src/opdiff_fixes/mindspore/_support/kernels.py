"""Primitives with attributes, which are slow to build for each call."""

# Eagerly it keeps one primitive for each set of attributes, and the compiler sees through it.
from mindspore.ops._primitive_cache import _get_cache_prim as cached

__all__ = ["cached"]
