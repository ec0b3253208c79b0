"""Losses over class labels."""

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
    extra,
    invalid,
    policy,
)

from .common import HINGE, LOGITS, F, optional, reduction


def scores(draw: Draw) -> tuple[Tensor, int]:
    """The input, and its axis of classes."""
    menu = {
        "is 2-d": (5, 3),
        "is square": (4, 4),
        "is 3-d": (2, 3, 4),
        "has as many positions as classes": (2, 3, 3),
        "is 4-d": (2, 3, 4, 5),
        "has no batch axis": (4,),
        "has a batch of one": (1, 4),
        "has one class": (4, 1),
        "has many classes": (3, 131),
        "has a vocabulary of classes": extra((8, 50257)),
        "has an empty batch": edge((0, 3)),
    }
    x = draw.tensor("input", dtype=dtypes.FLOATS, shape=menu, values=LOGITS)
    return x, min(1, x.ndim - 1)


def class_labels(draw: Draw, shape: Shape, axis: int) -> dict[str, Any]:
    """`target` and `ignore_index` for an input of this shape."""
    classes = shape[axis]
    labels = draw.integers("target", shape[:axis] + shape[axis + 1 :], classes)
    ignore_index = draw.pick("ignore_index", [OMIT, 1, 0, -100, -1, 255])
    if labels.size:
        if ignore_index in (OMIT, -100):
            changes = {
                "has only valid labels": (slice(0), 0),
                "has -100": (slice(None, None, 2), -100),
                "is all -100": edge((slice(None), -100)),
                "is out of range": invalid((slice(1), classes + 1)),
                "has -1": invalid((slice(1), -1)),
            }
            where, label = draw.pick("target.values", changes, "data")
        else:
            where, label = slice(None, None, 2), ignore_index
        labels.flat[where] = label
    return {"target": Tensor(labels, "int64"), "ignore_index": ignore_index}


def class_weights(draw: Draw, x: Tensor, classes: int) -> Any:
    given = draw.plain("weight", x.dtype, (classes,), (0.2, 2.0))
    menu = {
        "is left out": OMIT,
        "is given per class": given,
        "has zeros": Tensor(np.where(np.arange(classes) % 2, given.data, 0), x.dtype),
        "has the wrong length": invalid(draw.plain("weight", x.dtype, (classes + 1,))),
    }
    return draw.pick("weight", menu)


@case(
    f"{F}.cross_entropy",
    "(input, target, weight=None, ignore_index=-100, reduction='mean', label_smoothing=0.0)",
    policy=policy.LOG_PROBABILITY,
)
@case(
    "torch.nn.CrossEntropyLoss",
    "(weight=None, ignore_index=-100, reduction='mean', label_smoothing=0.0)(input, target)",
    policy=policy.LOG_PROBABILITY,
)
def cross_entropy(draw: Draw) -> Call:
    x, axis = scores(draw)
    kinds = {"holds class indices": "", "holds probabilities": "soft", "is one-hot": "hard"}
    if kind := draw.pick("target", kinds):
        p = draw.plain("target", "float64", x.shape).data
        p = p == p.max(axis, keepdims=True) if kind == "hard" else p
        p = dtypes.rounded(p / p.sum(axis, keepdims=True), x.dtype)
        labels = {"target": Tensor(p, x.dtype)}
    else:
        labels = class_labels(draw, x.shape, axis)
    return Call(
        input=x,
        **labels,
        weight=class_weights(draw, x, x.shape[axis]),
        reduction=reduction(draw),
        label_smoothing=draw.pick("label_smoothing", [OMIT, 0.0, 0.1, edge(1.0), invalid(1.5)]),
    )


@case(f"{F}.nll_loss", "(input, target, weight=None, ignore_index=-100, reduction='mean')")
def nll(draw: Draw) -> Call:
    x, axis = scores(draw)
    return Call(
        input=x,
        **class_labels(draw, x.shape, axis),
        weight=class_weights(draw, x, x.shape[axis]),
        reduction=reduction(draw),
    )


def rows_of_scores(draw: Draw) -> Tensor:
    """Never an empty batch, for which torch's margin losses return uninitialised memory."""
    menu = {
        "is 2-d": (5, 4),
        "is square": (3, 3),
        "has no batch axis": (4,),
        "has a batch of one": (1, 4),
        "has one class": (4, 1),
        "has many classes": (2, 131),
    }
    return draw.tensor("input", dtype=dtypes.FLOATS, shape=menu, values=LOGITS)


@case(
    f"{F}.multi_margin_loss",
    "(input, target, p=1, margin=1.0, weight=None, reduction='mean')",
    policy=HINGE,
)
def multi_margin(draw: Draw) -> Call:
    x = rows_of_scores(draw)
    classes = x.shape[-1]
    shifts = {"is in range": 0, "is out of range": invalid(classes)}
    labels = draw.integers("target", x.shape[:-1], classes)
    return Call(
        input=x,
        target=Tensor(np.asarray(labels + draw.pick("target.values", shifts, "data")), "int64"),
        p=draw.pick("p", [OMIT, 1, 2, invalid(3)]),
        margin=draw.pick("margin", [OMIT, 0.5, 2, 0.0, edge(-0.5)]),
        weight=class_weights(draw, x, classes),
        reduction=reduction(draw),
    )


@case(f"{F}.multilabel_margin_loss", "(input, target, reduction='mean')", policy=HINGE)
def multilabel_margin(draw: Draw) -> Call:
    x = rows_of_scores(draw)
    classes = x.shape[-1]
    order = np.argsort(draw.integers("target", x.shape, x.data.size), kind="stable")
    counts = draw.integers("target.counts", (*x.shape[:-1], 1), max(classes - 1, 1)) + 1
    position = np.arange(classes)
    # A row's labels end at its first -1.
    menu = {
        "is padded with -1": np.where(position < counts, order, -1),
        "has labels after -1": np.where(position == counts, -1, order),
        "lists every class": order,
        "repeats a label": edge(np.where(position < 2, order[..., :1], -1)),
        "has no labels": edge(np.full(x.shape, -1)),
        "is out of range": invalid(order + classes),
    }
    target = Tensor(draw.pick("target.values", menu, "data").astype("int64"), "int64")
    return Call(input=x, target=target, reduction=reduction(draw))


@case(
    f"{F}.multilabel_soft_margin_loss",
    "(input, target, weight=None, reduction='mean')",
    policy=policy.LOG_PROBABILITY,
)
def multilabel_soft_margin(draw: Draw) -> Call:
    x = rows_of_scores(draw)
    labels = draw.integers("target", x.shape, 2)
    menu = {
        "has only 0 and 1": Tensor(dtypes.rounded(labels, x.dtype), x.dtype),
        "holds integers": Tensor(labels, "int64"),
        "is between 0 and 1": draw.plain("target", x.dtype, x.shape, (0.02, 0.98)),
    }
    return Call(
        input=x,
        target=draw.pick("target.values", menu, "data"),
        weight=optional(draw, "weight", x, element=x.shape, **{"class": x.shape[-1:]}),
        reduction=reduction(draw),
    )


_LN2, _LN3 = 0.6931471805599453, 1.0986122886681098
LOG_SIXTEENTHS = np.array([0, _LN2, _LN3, 2 * _LN2, _LN2 + _LN3]) - 4 * _LN2
"""The logarithms of 1, 2, 3, 4 and 6 sixteenths, which sum to one."""


@case(
    f"{F}.ctc_loss",
    "(log_probs, targets, input_lengths, target_lengths, blank=0, reduction='mean', "
    "zero_infinity=False)",
    policy=policy.LOG_PROBABILITY,
)
def ctc(draw: Draw) -> Call:
    dtype, classes, longest = draw.dtype("log_probs", dtypes.FLOATS[:2]), LOG_SIXTEENTHS.size, 3
    menu = {"is batched": (7, 3), "has a batch of one": (7, 1), "is long": (40, 2)}
    steps, batch = draw.pick("log_probs.shape", menu, "shape")
    shuffled = draw.integers("log_probs", (steps, batch, classes), steps * batch * classes)
    logs = LOG_SIXTEENTHS[np.argsort(shuffled, kind="stable")]
    levels = {"is normalised": logs, "is not normalised": edge(logs - 0.5)}
    logs = draw.pick("log_probs.values", levels, "data")

    blank = draw.pick("blank", [OMIT, 0, classes - 1, 2, invalid(classes)])
    symbols = np.array([c for c in range(classes) if c != (0 if blank is OMIT else blank)])
    labels = symbols[draw.integers("targets", (batch, longest), classes - 1)]
    repeats = {"is varied": labels, "repeats a label": labels[:, :1].repeat(longest, 1)}
    labels = draw.pick("targets.values", repeats, "data")
    row = np.arange(batch)
    spans: dict[str, Any] = {"is full": np.full(batch, longest), "varies": 1 + row % longest}
    spans |= {"has 0": edge(row % longest), "exceeds the targets": invalid(row + longest + 1)}
    lengths = draw.pick("target_lengths", spans)
    spans = {"is full": np.full(batch, steps), "varies": steps - 1 - row % 2}
    spans |= {"is too short for a target": np.where(row, steps, 2)}
    frames = draw.pick("input_lengths", {**spans, "exceeds the input": invalid(row + steps + 1)})
    if draw.pick("targets", {"is padded": False, "is concatenated": True}):
        labels = labels[np.arange(longest) < lengths[:, None]]
    index_dtype = draw.dtype("targets", ("int32", "int64"))
    as_tuples = draw.pick("each length", {"is in a tensor": False, "is in a tuple": True})

    def sizes(values: Any) -> Any:
        return tuple(values.tolist()) if as_tuples else Tensor(values.astype("int64"), "int64")

    return Call(
        log_probs=Tensor(dtypes.rounded(logs, dtype), dtype),
        targets=Tensor(labels.astype(index_dtype), index_dtype),
        input_lengths=sizes(frames),
        target_lengths=sizes(lengths),
        blank=blank,
        reduction=reduction(draw),
        zero_infinity=draw.flag("zero_infinity"),
    )
