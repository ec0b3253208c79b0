"""Linear maps, table look-ups and attention."""

import math
from typing import Any

import numpy as np

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    Shape,
    Tensor,
    case,
    dtypes,
    edge,
    fills,
    invalid,
    policy,
    port,
    shapes,
)

from .common import SUMMED, F, bias, weights


@case(f"{F}.linear", "(input, weight, bias=None)")
def linear(draw: Draw) -> Call:
    among = (*dtypes.FLOATS, "int64", "int32", *dtypes.COMPLEX)
    x = draw.tensor("input", dtype=among, shape=shapes(1, 2, 3, 4), values=(*SUMMED, fills.ZEROS))
    width = x.shape[-1]
    menu = {
        "has more outputs than inputs": (width + 2, width),
        "is square": (width, width),
        "has one output": (1, width),
        "is 1-d": (width,),
        "has no outputs": edge((0, width)),
        "is transposed": invalid((width, width + 2)),
    }
    shape = draw.pick("weight.shape", menu, "shape")
    weight = weights(draw, "weight", x.dtype, shape)
    layouts = {"is contiguous": False, "is not contiguous": True}
    if len(shape) == 1:
        return Call(input=x, weight=weight)
    strided = weight.data.size > 0 and draw.pick("weight.layout", layouts, "data")
    weight = Tensor(weight.data, x.dtype, strided)
    return Call(input=x, weight=weight, bias=bias(draw, x.dtype, shape[0]))


@case(f"{F}.bilinear", "(input1, input2, weight, bias=None)")
def bilinear(draw: Draw) -> Call:
    x = draw.tensor("input1", dtype=dtypes.FLOATS, shape=shapes(1, 2, 3), values=SUMMED)
    width = x.shape[-1]
    menu = {
        "has unequal sizes": (2, width, width + 1),
        "is a cube": (width, width, width),
        "has one output": (1, width, 2),
    }
    shape = draw.pick("weight.shape", menu, "shape")
    return Call(
        input1=x,
        input2=weights(draw, "input2", x.dtype, (*x.shape[:-1], shape[2])),
        weight=weights(draw, "weight", x.dtype, shape),
        bias=bias(draw, x.dtype, shape[0]),
    )


port(
    f"{F}.bilinear",
    "paddle.nn.functional.bilinear",
    fix="$api(input1, input2, weight, None if bias is None else bias.unsqueeze(0))",
)


def positions(draw: Draw, below: int) -> Any:
    data = draw.integers("input", draw.shape("input"), below)
    if not data.size:
        return data
    menu = {
        "is in range": data,
        "leaves the last ones unused": data // 2,
        "is all 0": data * 0,
        "has negative entries": invalid(data - below),
        "has -1": invalid(np.where(data == data.max(), -1, data)),
        "is just out of range": invalid(np.where(data == data.max(), below, data)),
    }
    return np.asarray(draw.pick("input.values", menu, "data"))


@case(f"{F}.one_hot", "(input, num_classes=-1)", synonyms={"num_classes": "depth"})
def one_hot(draw: Draw) -> Call:
    menu = {"is just enough": 5, "is more than needed": 131, "is left out": OMIT, "is -1": -1}
    classes = draw.pick("num_classes", {**menu, "is 0": invalid(0)})
    return Call(input=Tensor(positions(draw, 5), "int64"), num_classes=classes)


@case(
    f"{F}.embedding",
    "(input, weight, padding_idx=None, max_norm=None, norm_type=2.0, scale_grad_by_freq=False)",
)
def embedding(draw: Draw) -> Call:
    max_norm = draw.pick("max_norm", [OMIT, 1.0, 3.5, 1000.0])
    others = ("int64", "complex64") if max_norm is OMIT else ()
    weight = draw.tensor(
        "weight",
        dtype=(*dtypes.FLOATS, *others),
        shape={"is 2-d": (6, 4), "is square": (5, 5), "has one column": (6, 1)},
        values=(fills.DISTINCT, fills.SMALL, fills.NAN_INSIDE),
    )
    rows, dtype = weight.shape[0], draw.dtype("input", ("int64", "int32"))
    menu = {"is left out": OMIT, "is 0": 0, "is the last row": rows - 1, "is -1": -1, "is -2": -2}
    return Call(
        input=Tensor(positions(draw, rows).astype(dtype), dtype),
        weight=weight,
        padding_idx=draw.pick("padding_idx", {**menu, "is out of range": invalid(rows)}),
        max_norm=max_norm,
        norm_type=OMIT if max_norm is OMIT else draw.pick("norm_type", [OMIT, 1.0, 3.0, math.inf]),
        scale_grad_by_freq=draw.pick("scale_grad_by_freq", [OMIT, True]),
    )


def attention_mask(draw: Draw, dtype: str, scores: Shape) -> Any:
    kinds = ("is left out", "is boolean", "is added", "has -inf", "has the lowest float")
    kind = draw.pick("attn_mask", {kind: kind for kind in kinds})
    if kind == "is left out":
        return OMIT
    menu = {"has the shape of the scores": scores, "is 2-d": scores[-2:]}
    if len(scores) == 4:
        menu["is shared by the heads"] = (scores[0], 1, *scores[2:])
        menu["masks only keys"] = (scores[0], 1, 1, scores[3])
    shape = draw.pick("attn_mask.shape", menu, "shape")
    if kind == "is added":
        return weights(draw, "attn_mask", dtype, shape)
    keep = draw.integers("attn_mask", shape, 3) > 0
    keep[..., 0] = True
    rows = {"leaves each query a key": False, "hides every key from a query": True}
    # Beside the lowest float the scores are rounded away, so such a row is all rounding.
    if kind != "has the lowest float" and draw.pick("attn_mask.values", rows, "data"):
        keep[..., -1, :] = False
    if kind == "is boolean":
        return Tensor(keep, "bool")
    hidden = -math.inf if kind == "has -inf" else -dtypes.largest(dtype)
    return Tensor(dtypes.rounded(np.where(keep, 0.0, hidden), dtype), dtype)


ATTENDED = policy.Policy(
    "attended",
    "Each element is a weighted mean of values of both signs, so it has their rounding.",
    scale=1.0,
)


@case(
    f"{F}.scaled_dot_product_attention",
    "(query, key, value, attn_mask=None, dropout_p=0.0, is_causal=False, scale=None, "
    "enable_gqa=False)",
    policy=ATTENDED,
)
def attention(draw: Draw) -> Call:
    menu = {
        "is 4-d": (2, 4, 3, 8),
        "has as many heads as positions": (1, 4, 4, 8),
        "has one position": (2, 4, 1, 8),
        "has one head": (2, 1, 3, 5),
        "has a long sequence": (1, 2, 67, 4),
        "is 3-d": (2, 3, 8),
        "is 2-d": (3, 8),
        "has an empty batch": edge((0, 4, 3, 8)),
    }
    # Finite only: torch's own kernels disagree on whether a query with NaN gives NaN or zeros.
    values = (fills.DISTINCT, fills.NEAR_TEN, fills.NEAR_HUNDRED, fills.SMALL)
    query = draw.tensor("query", dtype=dtypes.FLOATS, shape=menu, values=values)
    *outer, length, width = query.shape
    lengths = {"is as long as query": length, "is longer than query": length + 2}
    keys = draw.pick("key.length", {**lengths, "is shorter than query": (length + 1) // 2}, "shape")
    gqa, shared = draw.flag("enable_gqa"), list(outer)
    if len(outer) == 2:
        heads: dict[str, Any] = {"has query's heads": outer[1], "has one head": 1}
        if outer[1] % 2 == 0:
            half = outer[1] // 2
            heads["has half of query's heads"] = half if gqa is True else invalid(half)
        shared[1] = draw.pick("key.heads", heads, "shape")
    depth = draw.pick("value.width", {"is as wide as key": width, "is narrower": 3}, "shape")
    causal = draw.flag("is_causal")
    mask = OMIT if causal is True else attention_mask(draw, query.dtype, (*outer, length, keys))
    return Call(
        query=query,
        key=weights(draw, "key", query.dtype, (*shared, keys, width)),
        value=weights(draw, "value", query.dtype, (*shared, keys, depth)),
        attn_mask=mask,
        # Only at these two is the result not random.
        dropout_p=draw.pick("dropout_p", [OMIT, 0.0, edge(1.0)]),
        is_causal=causal,
        # With a causal mask torch multiplies -inf by a scale of 0.
        scale=draw.pick("scale", [OMIT, 1.0, 0.125, *[edge(0.0)] * (causal is not True)]),
        enable_gqa=gqa,
    )
