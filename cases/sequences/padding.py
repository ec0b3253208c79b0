"""Sequences of unequal lengths, padded to a batch and back."""

import numpy as np

from opdiff.declare import OMIT, Call, Draw, Tensor, case, policy

_LENGTHS = {"are unsorted": (2, 4, 1), "are equal": (3, 3), "are one": (3,)}
_STEPS = {"has vectors": (5,), "has numbers": (), "has matrices": (2, 3)}
_DTYPES = ("float32", "float64", "float16", "int64", "bool")


@case(
    "torch.nn.utils.rnn.pad_sequence",
    "(sequences, batch_first=False, padding_value=0.0, padding_side='right')",
    policy=policy.EXACT,
)
def pad_sequence(draw: Draw) -> Call:
    dtype = draw.dtype("sequences", _DTYPES)
    step = draw.pick("sequences.shape", _STEPS, "shape")
    lengths = draw.pick("sequences.lengths", _LENGTHS, "shape")
    return Call(
        sequences=[draw.plain(f"sequence{at}", dtype, (n, *step)) for at, n in enumerate(lengths)],
        batch_first=draw.flag("batch_first"),
        padding_value=draw.pick("padding_value", [OMIT, -100, 1.5]),
        padding_side=draw.pick("padding_side", [OMIT, "left", "right"]),
    )


@case(
    "torch.nn.utils.rnn.unpad_sequence",
    "(padded_sequences, lengths, batch_first=False)",
    policy=policy.EXACT,
)
def unpad_sequence(draw: Draw) -> Call:
    dtype = draw.dtype("padded_sequences", _DTYPES)
    step = draw.pick("padded_sequences.shape", _STEPS, "shape")
    lengths = draw.pick("lengths", _LENGTHS)
    first = draw.flag("batch_first")
    outer = (len(lengths), max(lengths)) if first is True else (max(lengths), len(lengths))
    return Call(
        padded_sequences=draw.plain("padded_sequences", dtype, (*outer, *step)),
        lengths=Tensor(np.array(lengths, "int64"), "int64"),
        batch_first=first,
    )
