"""Attention's shapes and argument checks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any


def default_scale(width: int) -> float:
    return float(width**-0.5) if width else 1.0


def stacked_shape(shape: Sequence[int], heads: int) -> tuple[int, ...]:
    """With the rows of each group of heads stacked, so that a shared head need not be repeated."""
    if shape[-3] % heads:
        raise ValueError(f"{heads} key or value heads do not divide {shape[-3]} query heads")
    return (*shape[:-3], heads, shape[-3] // heads * shape[-2], shape[-1])


def head_width(embed_dim: int, num_heads: int) -> int:
    if embed_dim <= 0 or num_heads <= 0 or embed_dim % num_heads:
        raise ValueError(f"embed_dim {embed_dim} is no positive multiple of {num_heads} heads")
    return embed_dim // num_heads


def check_sequences(
    query: Sequence[int], key: Sequence[int], value: Sequence[int], embed_dim: int
) -> None:
    """The shapes are (length, batch, width), or all lack the batch."""
    if len(query) not in (2, 3) or len(key) != len(query) or len(value) != len(query):
        raise ValueError("query, key and value must be all 2-d or all 3-d")
    if query[-1] != embed_dim:
        raise ValueError(f"query must have {embed_dim} features, not {query[-1]}")
    if tuple(key[:-1]) != tuple(value[:-1]) or tuple(key[1:-1]) != tuple(query[1:-1]):
        raise ValueError("key and value must have one length, and the batch size of query")


def mask_shape(
    shape: Sequence[int], batch: int, heads: int, length: int, keys: int
) -> tuple[int, ...]:
    """That of `attn_mask` with four axes, like the scores."""
    if tuple(shape) == (length, keys):
        return (1, 1, length, keys)
    if tuple(shape) != (batch * heads, length, keys):
        raise ValueError(
            f"attn_mask must have shape ({length}, {keys}) or ({batch * heads}, {length}, {keys})"
        )
    return (batch, heads, length, keys)


def padding_shape(shape: Sequence[int], batch: int, keys: int) -> tuple[int, ...]:
    """The same for `key_padding_mask`."""
    if tuple(shape) != (batch, keys) and (batch != 1 or tuple(shape) != (keys,)):
        raise ValueError(f"key_padding_mask must have shape ({batch}, {keys})")
    return (batch, 1, 1, keys)


def check_options(
    is_causal: bool, mask: Any, bias_k: Any, bias_v: Any, static_k: Any, static_v: Any
) -> None:
    if is_causal and mask is None:
        raise ValueError("is_causal is only a hint that attn_mask is causal, so give attn_mask")
    if (bias_k is None) != (bias_v is None):
        raise ValueError("bias_k and bias_v must be given together")
    if bias_k is not None and (static_k is not None or static_v is not None):
        raise ValueError("bias_k and bias_v cannot be added to static_k or static_v")
