"""Products of matrices."""

from table import timed

HEADS = {"queries": "floats(B * 4, T, H // 4)", "keys": "floats(B * 4, H // 4, T)"}

timed(
    "matmul",
    "(queries, keys)",
    paddle=".matmul(queries, keys)",
    mindspore=".mint.matmul(queries, keys)",
    queries="floats(B, 4, T, H // 4)",
    keys="floats(B, 4, H // 4, T)",
)
timed(
    "einsum",
    "('bik,bkj->bij', queries, keys)",
    paddle=".einsum('bik,bkj->bij', queries, keys)",
    mindspore=".mint.matmul(queries, keys)",
    **HEADS,
)
timed(
    "bmm",
    "(queries, keys)",
    paddle=".bmm(queries, keys)",
    mindspore=".ops.bmm(queries, keys)",
    **HEADS,
)
timed(
    "addmm",
    "(bias, rows, weight)",
    paddle=".addmm(bias, rows, weight)",
    mindspore="mindspore.mint.matmul(rows, weight) + bias",
    bias="floats(H)",
    rows="floats(B * T, H)",
    weight="floats(H, H)",
)
timed(
    "baddbmm",
    "(slopes, queries, keys, alpha=0.125)",
    paddle=".baddbmm(slopes, queries, keys, alpha=0.125)",
    mindspore=".ops.baddbmm(slopes, queries, keys, alpha=0.125)",
    slopes="floats(B * 4, 1, T)",
    **HEADS,
)
