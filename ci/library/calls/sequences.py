"""Linear maps, embeddings, dropout and attention."""

from table import timed, untimed

untimed("nn.Identity", "It returns its input.")
timed(
    "nn.Linear",
    "(H, H)(hidden)",
    paddle=".nn.Linear(H, H)(hidden)",
    mindspore=".mint.nn.Linear(H, H)(hidden)",
)
timed(
    "nn.functional.linear",
    "(hidden, weight)",
    paddle=".nn.functional.linear(hidden, weight)",
    mindspore=".ops.dense(hidden, weight)",
    weight="floats(H, H)",
)
timed(
    "nn.Embedding",
    "(V, H, 0)(ids)",
    paddle=".nn.Embedding(V, H, 0)(ids)",
    mindspore=".nn.Embedding(V, H, padding_idx=0)(ids)",
)
timed(
    "nn.functional.embedding",
    "(ids, table)",
    paddle=".nn.functional.embedding(ids, table)",
    mindspore=".ops.gather(table, ids, 0)",
    table="floats(V, H)",
)
timed("nn.Dropout", "(0.1)(x)", paddle=".nn.Dropout(0.1)(x)", mindspore=".nn.Dropout(p=0.1)(x)")
timed(
    "nn.functional.dropout",
    "(x, 0.1)",
    paddle=".nn.functional.dropout(x, 0.1)",
    mindspore=".ops.dropout(x, 0.1)",
)
timed(
    "nn.functional.scaled_dot_product_attention",
    "(q, k, v, sees)",
    paddle=".compat.nn.functional.scaled_dot_product_attention(q, k, v, sees)",
    mindspore=".ops.softmax((q * (H // 8) ** -0.5 @ k.swapaxes(2, 3))"
    " + mindspore.ops.log(sees.float())) @ v",
    sees="integers(8, B, 1, T, T) > 0",
    **dict.fromkeys("qkv", "floats(B, 8, T, H // 8)"),
)
_PROJECTED = "(steps, steps, steps, H, 8, packed, None, None, None, False, 0.0, weight, None)"
timed(
    "nn.functional.multi_head_attention_forward",
    _PROJECTED,
    paddle=".compat.nn.MultiheadAttention(H, 8, bias=False)(steps, steps, steps)",
    mindspore=f".ops.function.nn_func.multi_head_attention_forward{_PROJECTED}",
    steps="floats(T, B, H)",
    packed="floats(3 * H, H)",
    weight="floats(H, H)",
)
