"""Reductions, sorting and counting."""

from table import timed


def both(entry: str, arguments: str, native: str, backward: bool = True, **inputs: str) -> None:
    timed(entry, arguments, paddle=native, mindspore=native, backward=backward, **inputs)


both("sum", "(x, -1)", "x.sum(-1)")
both("mean", "(x, -1, True)", "x.mean(-1, True)")
both("cumsum", "(x, -1)", "x.cumsum(-1)")
both("all", "(mask, -1)", "mask.all(-1)", backward=False)
both("any", "(mask, -1)", "mask.any(-1)", backward=False)
both("argmax", "(logits, -1)", "logits.argmax(-1)", backward=False)
timed("max", "(x, -1)", paddle=".compat.max(x, -1)", mindspore=".mint.max(x, -1)")
timed("min", "(x, y)", paddle=".minimum(x, y)", mindspore=".ops.minimum(x, y)")
timed(
    "sort",
    "(hidden, -1, True)",
    paddle=".compat.sort(hidden, -1, True)",
    mindspore=".ops.sort(hidden, -1, True)",
)
timed(
    "unique",
    "(ids)",
    paddle=".unique(ids)",
    mindspore=".ops.sort(mindspore.ops.unique(ids)[0])",
    why_mindspore="Its input is small in real models too, so the checks in Python dominate.",
    backward=False,
)
timed("topk", "(x, 4)", paddle=".topk(x, 4)", mindspore=".ops.topk(x, 4)")
timed(
    "isin",
    "(ids, ends)",
    paddle=".isin(ids, ends)",
    mindspore=".numpy.isin(ids, ends)",
    backward=False,
    ends="integers(V, 1)",
)
timed(
    "histc",
    "(hidden, 8, 0, 2)",
    paddle=".histogram(hidden, 8, 0, 2)",
    mindspore=".ops.histc(hidden, 8, 0, 2)",
    backward=False,
)
