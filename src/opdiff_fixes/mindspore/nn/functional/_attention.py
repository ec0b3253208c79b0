"""Attention, which MindSpore has only as a layer or as a kernel for Ascend."""

from __future__ import annotations

import math
from typing import Any

import mindspore
from mindspore import Tensor, ops

from ...._shared import attention as shapes
from ..._support.drawing import draws
from ..._support.promotion import FLOATING, HALF
from ._dropout import dropout
from ._linear import linear

_BATCHED, _BATCHED_TRANSPOSED = ops.BatchMatMul(), ops.BatchMatMul(transpose_b=True)


@draws
def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Tensor:
    """It holds all the scores at once, as torch's math backend does."""
    dtype = query.dtype
    if dtype in HALF:
        query, key, value = query.float(), key.float(), value.float()
    bias, is_blind = None, None
    if is_causal:
        if attn_mask is not None:
            raise ValueError("attn_mask must not be given with is_causal=True")
        bias = ops.triu(ops.full((query.shape[-2], key.shape[-2]), -math.inf, dtype=query.dtype), 1)
    elif attn_mask is not None:
        bias = _bias(~attn_mask if attn_mask.dtype == mindspore.bool_ else attn_mask, query.dtype)
        # A query that sees no key gives zeros. Its softmax must be finite, for the gradients.
        is_blind = ops.amax(ops.stop_gradient(bias), -1, True) == -math.inf
        bias = ops.where(is_blind, ops.zeros_like(bias), bias)
    shares = _shares(query, key, bias, dropout_p, scale, enable_gqa)
    result = _product(shares, value, False, enable_gqa)
    if is_blind is not None:
        result = ops.where(is_blind, ops.zeros_like(result), result)
    return result.astype(dtype) if dtype in HALF else result


@draws
def multi_head_attention_forward(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    embed_dim_to_check: int,
    num_heads: int,
    in_proj_weight: Tensor | None,
    in_proj_bias: Tensor | None,
    bias_k: Tensor | None,
    bias_v: Tensor | None,
    add_zero_attn: bool,
    dropout_p: float,
    out_proj_weight: Tensor,
    out_proj_bias: Tensor | None,
    training: bool = True,
    key_padding_mask: Tensor | None = None,
    need_weights: bool = True,
    attn_mask: Tensor | None = None,
    use_separate_proj_weight: bool = False,
    q_proj_weight: Tensor | None = None,
    k_proj_weight: Tensor | None = None,
    v_proj_weight: Tensor | None = None,
    static_k: Tensor | None = None,
    static_v: Tensor | None = None,
    average_attn_weights: bool = True,
    is_causal: bool = False,
) -> tuple[Tensor, Tensor | None]:
    """In a boolean mask, True hides a key."""
    shapes.check_sequences(query.shape, key.shape, value.shape, embed_dim_to_check)
    shapes.check_options(is_causal, attn_mask, bias_k, bias_v, static_k, static_v)
    width = shapes.head_width(embed_dim_to_check, num_heads)
    length, batch = query.shape[0], query.shape[1] if query.ndim == 3 else 1
    heads = (batch, num_heads, -1, width)

    if not use_separate_proj_weight:
        q_proj_weight, k_proj_weight, v_proj_weight = ops.chunk(in_proj_weight, 3)
    biases = (None, None, None) if in_proj_bias is None else ops.chunk(in_proj_bias, 3)
    q = _heads(linear(query, q_proj_weight, biases[0]), batch, num_heads, width)
    k = _heads(linear(key, k_proj_weight, biases[1]), batch, num_heads, width)
    v = _heads(linear(value, v_proj_weight, biases[2]), batch, num_heads, width)
    k = k if static_k is None else static_k.reshape(heads)
    v = v if static_v is None else static_v.reshape(heads)

    keys, bias = k.shape[2], None
    is_causal = is_causal and key_padding_mask is None and not need_weights
    if attn_mask is not None and not is_causal:
        shape = shapes.mask_shape(attn_mask.shape, batch, num_heads, length, keys)
        bias = _bias(attn_mask, q.dtype).reshape(shape)
    if key_padding_mask is not None:
        shape = shapes.padding_shape(key_padding_mask.shape, batch, keys)
        padding = _bias(key_padding_mask, q.dtype).reshape(shape)
        bias = padding if bias is None else bias + padding
    if bias_k is not None and bias_v is not None:
        k, v, bias = _with_key(k, v, bias, bias_k, bias_v)
    if add_zero_attn:
        zeros = ops.zeros((embed_dim_to_check,), k.dtype)
        k, v, bias = _with_key(k, v, bias, zeros, zeros)

    rate, shares = dropout_p if training else 0.0, None
    if need_weights:
        shares = _shares(q, k, bias, rate, None, False)
        result = _matmul(shares, v, False)
        shares = shares.mean(1) if average_attn_weights else shares
        shares = shares if query.ndim == 3 else shares.squeeze(0)
    else:
        result = scaled_dot_product_attention(q, k, v, bias, rate, is_causal)
    result = result.transpose((2, 0, 1, 3)).reshape(query.shape)
    return linear(result, out_proj_weight, out_proj_bias), shares


def _bias(mask: Tensor, dtype: Any) -> Tensor:
    """What the mask adds to the scores. True hides."""
    if mask.dtype == mindspore.bool_:
        return ops.masked_fill(ops.zeros_like(mask, dtype=dtype), mask, -math.inf)
    if mask.dtype not in FLOATING:
        raise TypeError(f"a mask must be boolean or floating, not {mask.dtype}")
    return mask.astype(dtype)


@draws
def _shares(
    query: Tensor, key: Tensor, bias: Tensor | None, rate: float, scale: float | None, grouped: bool
) -> Tensor:
    scale = shapes.default_scale(query.shape[-1]) if scale is None else scale
    if scale != 1:
        # A Python number would be rounded to float32.
        query = query * (Tensor(scale, query.dtype) if query.dtype == mindspore.float64 else scale)
    scores = _product(query, key, True, grouped)
    return dropout(ops.softmax(scores if bias is None else scores + bias, -1), rate)


def _product(x: Tensor, y: Tensor, transposed: bool, grouped: bool) -> Tensor:
    if not grouped or x.shape[-3] == y.shape[-3]:
        return _matmul(x, y, transposed)
    result = _matmul(x.reshape(shapes.stacked_shape(x.shape, y.shape[-3])), y, transposed)
    return result.reshape((*result.shape[:-3], x.shape[-3], x.shape[-2], result.shape[-1]))


def _matmul(x: Tensor, y: Tensor, transposed: bool) -> Tensor:
    # Transposing inside the kernel spares a copy that takes longer than the product.
    if x.ndim > 2 and x.shape[:-2] == y.shape[:-2]:
        return _BATCHED_TRANSPOSED(x, y) if transposed else _BATCHED(x, y)
    return ops.matmul(x, y.swapaxes(-1, -2) if transposed else y)


def _heads(x: Tensor, batch: int, heads: int, width: int) -> Tensor:
    return x.reshape((x.shape[0], batch, heads, width)).transpose((1, 2, 0, 3))


def _with_key(
    k: Tensor, v: Tensor, bias: Tensor | None, key: Tensor, value: Tensor
) -> tuple[Tensor, Tensor, Tensor | None]:
    """One more position, which no mask hides."""
    shape = (k.shape[0], k.shape[1], 1, k.shape[3])
    k = ops.cat((k, key.reshape(shape[1:]).broadcast_to(shape)), 2)
    v = ops.cat((v, value.reshape(shape[1:]).broadcast_to(shape)), 2)
    if bias is not None:
        bias = ops.cat((bias, ops.zeros((*bias.shape[:-1], 1), bias.dtype)), -1)
    return k, v, bias
