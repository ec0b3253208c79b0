"""Multi-head attention."""

import math
from collections.abc import Sequence
from typing import Any

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    Weights,
    alone,
    case,
    helper,
    invalid,
    policy,
    port,
    symbol,
)

from .common import (
    attention_mask,
    batch_and_length,
    batch_first,
    causal_hint,
    features,
    laid_out,
    padding_mask,
    signed,
    switch,
    with_dropout,
)

_API = "torch.nn.MultiheadAttention"
# Self-attention passes one object three times, for which every framework has a path of its own.
_QUERY = symbol("the query itself", torch="query", paddle="query", mindspore="query")

PADDLE_PROJECTIONS = {
    r"(.*)in_proj_weight": r"\1q_proj.weight.T \1k_proj.weight.T \1v_proj.weight.T",
    r"(.*)in_proj_bias": r"\1q_proj.bias \1k_proj.bias \1v_proj.bias",
    r"(.*_proj)[._]weight": r"\1.weight.T",
}

helper('''
def unless_paddles_way(**options):
    """Paddle puts the batch first and gives each head's weights, so those need no argument."""
    implied = [("batch_first", True), ("average_attn_weights", False)]
    return {name: value for name, value in options.items() if (name, value) not in implied}
''')


class _CompatWeights(Weights):
    """paddle.compat has torch's names, but splits the bias too where the weights are split."""

    def changes(self, names: Sequence[str]) -> dict[str, str]:
        is_split = "in_proj_bias" in names and "in_proj_weight" not in names
        return {"in_proj_bias": "q_proj_bias k_proj_bias v_proj_bias"} if is_split else {}


@case(
    _API,
    "(embed_dim, num_heads, dropout=0.0, bias=True, add_bias_kv=False, add_zero_attn=False,"
    " kdim=None, vdim=None, batch_first=False)"
    "(query, key, value, key_padding_mask, need_weights, attn_mask, average_attn_weights,"
    " is_causal)",
    policy=policy.ACCUMULATED,
    weights=True,
)
def attention(draw: Draw) -> Call:
    width = draw.pick("embed_dim", [8, alone(12)])
    heads = draw.pick("num_heads", [4, alone(1), alone(2), invalid(5)])
    first = batch_first(draw)
    batch, length = batch_and_length(draw, "query")
    query = features(draw, "query", laid_out(batch, length, width, first))
    memory: dict[str, Any] = {"key": _QUERY, "value": _QUERY}
    keys = length
    if draw.pick("key", {"is the query": False, "is another sequence": True}):
        keys = length + 2
        for name, dim, other in (("key", "kdim", 6), ("value", "vdim", 7)):
            memory[dim] = draw.pick(dim, [OMIT, other])
            shape = laid_out(batch, keys, width if memory[dim] is OMIT else other, first)
            memory[name] = signed(draw, name, query.dtype, shape)
    mask = attention_mask(draw, "attn_mask", query.dtype, (length, keys), heads * math.prod(batch))
    call = Call(
        embed_dim=width,
        num_heads=heads,
        bias=switch(draw, "bias", default=True),
        add_bias_kv=switch(draw, "add_bias_kv"),
        add_zero_attn=switch(draw, "add_zero_attn"),
        batch_first=first,
        query=query,
        **memory,
        key_padding_mask=padding_mask(draw, "key_padding_mask", query.dtype, batch, keys),
        need_weights=switch(draw, "need_weights", default=True),
        attn_mask=mask,
        average_attn_weights=switch(draw, "average_attn_weights", default=True),
        is_causal=causal_hint(draw, "is_causal", mask),
    )
    return with_dropout(draw, call, default=0.0)


port(
    _API,
    "mindspore.nn.MultiheadAttention",
    # The layer keeps its dtype apart from its parameters', so casting those is not enough.
    call="""
    layer = $api(embed_dim, num_heads, $given(has_bias=bias), $rest, dtype=query.dtype)
    layer(query, key, value, $given(key_padding_mask, need_weights, attn_mask, average_attn_weights, is_causal))
    """,  # noqa: E501
)

_COMPAT = _CompatWeights(spare=["[qkv]_proj_bias"])
port(_API, "paddle.compat.nn.MultiheadAttention", weights=_COMPAT)
port(
    _API,
    "paddle.nn.MultiHeadAttention",
    weights=Weights(PADDLE_PROJECTIONS),
    call="""
    layout = unless_paddles_way($given(batch_first))
    wanted = need_weights is not False
    layer = $api(embed_dim, num_heads, need_weights=wanted, $given(bias_attr=bias), $rest, **layout)
    averaging = unless_paddles_way($given(average_attn_weights))
    layer(query, key, value, $given(attn_mask, key_padding_mask, is_causal), **averaging)
    """,
)
