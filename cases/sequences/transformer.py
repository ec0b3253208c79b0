"""The inputs of the Transformer, its encoder and decoder, and their layers."""

import math
from typing import Any

from opdiff.declare import OMIT, Call, Draw, alone, case, invalid, policy, symbol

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

_WIDTH, _HEADS, _HIDDEN = 8, 4, 6
_OPTIONS = (
    "dim_feedforward=2048, dropout=0.1, activation='relu', layer_norm_eps=1e-05,"
    " batch_first=False, norm_first=False, bias=True"
)
_DECODED = (
    "(tgt, memory, tgt_mask, memory_mask, tgt_key_padding_mask, memory_key_padding_mask,"
    " tgt_is_causal)"
)
_NORM = symbol(
    f"a LayerNorm of width {_WIDTH}",
    torch=f"torch.nn.LayerNorm({_WIDTH})",
    paddle=f"paddle.nn.LayerNorm({_WIDTH})",
    mindspore=f"mindspore.nn.LayerNorm(({_WIDTH},), epsilon=1e-5)",
)


def _options(draw: Draw) -> dict[str, Any]:
    return {
        "d_model": draw.pick("d_model", [_WIDTH, alone(12)]),
        "nhead": draw.pick("nhead", [_HEADS, alone(1), invalid(5)]),
        "dim_feedforward": draw.pick("dim_feedforward", [_HIDDEN, alone(OMIT)]),
        "activation": draw.pick("activation", [OMIT, alone("relu"), alone("gelu")]),
        "layer_norm_eps": draw.pick("layer_norm_eps", [OMIT, alone(0.1)]),
        "batch_first": batch_first(draw),
        "norm_first": switch(draw, "norm_first"),
        "bias": draw.pick("bias", [OMIT, alone(False), alone(True)]),
    }


def _source(draw: Draw, width: int, heads: int, first: Any, mask_name: str) -> dict[str, Any]:
    batch, length = batch_and_length(draw, "src")
    src = features(draw, "src", laid_out(batch, length, width, first))
    mask = attention_mask(draw, mask_name, src.dtype, (length, length), heads * math.prod(batch))
    return {
        "src": src,
        mask_name: mask,
        "src_key_padding_mask": padding_mask(
            draw, "src_key_padding_mask", src.dtype, batch, length
        ),
        "is_causal": causal_hint(draw, "is_causal", mask),
    }


def _target(draw: Draw, width: int, first: Any, other: str = "memory") -> dict[str, Any]:
    """The target sequence and the longer one, `other`, that it attends to."""
    batch, length = batch_and_length(draw, "tgt")
    tgt = features(draw, "tgt", laid_out(batch, length, width, first))
    dtype, keys = tgt.dtype, length + 2
    # With the batch second, a target that puts it first is only silent on equal lengths.
    if first is OMIT and draw.pick(f"{other}.shape", {"is longer": 0, "is as long": 1}, "shape"):
        keys = length
    mask = attention_mask(draw, "tgt_mask", dtype, (length, length))
    inputs = {
        "tgt": tgt,
        other: signed(draw, other, dtype, laid_out(batch, keys, width, first)),
        "tgt_mask": mask,
        "memory_mask": attention_mask(draw, "memory_mask", dtype, (length, keys)),
        "tgt_is_causal": causal_hint(draw, "tgt_is_causal", mask),
    }
    lengths = {"tgt": length, "memory": keys}
    if other == "src":
        inputs["src_mask"] = attention_mask(draw, "src_mask", dtype, (keys, keys))
        lengths["src"] = keys
    for name, steps in lengths.items():
        padding = f"{name}_key_padding_mask"
        inputs[padding] = padding_mask(draw, padding, dtype, batch, steps)
    return inputs


@case(
    "torch.nn.TransformerEncoderLayer",
    f"(d_model, nhead, {_OPTIONS})(src, src_mask, src_key_padding_mask, is_causal)",
    policy=policy.ACCUMULATED,
    weights=True,
)
def encoder_layer(draw: Draw) -> Call:
    options = _options(draw)
    inputs = _source(draw, options["d_model"], options["nhead"], options["batch_first"], "src_mask")
    return with_dropout(draw, Call(**options, **inputs), default=0.1)


@case(
    "torch.nn.TransformerDecoderLayer",
    f"(d_model, nhead, {_OPTIONS}){_DECODED}",
    policy=policy.ACCUMULATED,
    weights=True,
)
def decoder_layer(draw: Draw) -> Call:
    options = _options(draw)
    inputs = _target(draw, options["d_model"], options["batch_first"])
    return with_dropout(draw, Call(**options, **inputs), default=0.1)


@case(
    "torch.nn.Transformer",
    f"(d_model, nhead, num_encoder_layers, num_decoder_layers, {_OPTIONS})"
    "(src, tgt, src_mask, tgt_mask, memory_mask, src_key_padding_mask, tgt_key_padding_mask,"
    " memory_key_padding_mask, tgt_is_causal)",
    policy=policy.ACCUMULATED,
    weights=True,
    constants=dict.fromkeys(
        ("custom_encoder", "custom_decoder"), "it replaces the part that is being compared"
    ),
)
def transformer(draw: Draw) -> Call:
    options = _options(draw)
    for name in ("num_encoder_layers", "num_decoder_layers"):
        options[name] = draw.pick(name, [1, alone(2)])
    inputs = _target(draw, options["d_model"], options["batch_first"], "src")
    return with_dropout(draw, Call(**options, **inputs), default=0.1)


def _layers(part: str, sequence: str) -> list[Any]:
    """A layer to be stacked, already ported: the batch is first, as Paddle needs."""
    head = f"nn.Transformer{part.title()}Layer({_WIDTH}, {_HEADS}, {_HIDDEN}, 0.0"
    kinds = {"post-norm": ("relu", False), "pre-norm GELU": ("gelu", True)}
    return [
        symbol(
            f"a {kind} {part} layer",
            torch=f"torch.{head}, {activation!r}, batch_first=True, norm_first={before})",
            paddle=f"paddle.{head}, {activation!r}, normalize_before={before})",
            mindspore=f"mindspore.{head}, {activation!r}, batch_first=True, norm_first={before},"
            f" dtype={sequence}.dtype)",
        )
        for kind, (activation, before) in kinds.items()
    ]


_LAYERS = {"encoder": _layers("encoder", "src"), "decoder": _layers("decoder", "tgt")}


def _stack(draw: Draw, part: str) -> dict[str, Any]:
    plain, other = _LAYERS[part]
    return {
        f"{part}_layer": draw.pick(f"{part}_layer", [plain, alone(other)]),
        "num_layers": draw.pick("num_layers", [2, alone(1)]),
        "norm": draw.pick("norm", [OMIT, alone(_NORM), alone(None)]),
    }


@case(
    "torch.nn.TransformerEncoder",
    "(encoder_layer, num_layers, norm=None, enable_nested_tensor=True)"
    "(src, mask, src_key_padding_mask, is_causal)",
    policy=policy.ACCUMULATED,
    weights=True,
)
def encoder(draw: Draw) -> Call:
    return Call(
        **_stack(draw, "encoder"),
        enable_nested_tensor=draw.pick("enable_nested_tensor", [OMIT, alone(False)]),
        **_source(draw, _WIDTH, _HEADS, True, "mask"),
    )


@case(
    "torch.nn.TransformerDecoder",
    f"(decoder_layer, num_layers, norm=None){_DECODED}",
    policy=policy.ACCUMULATED,
    weights=True,
)
def decoder(draw: Draw) -> Call:
    return Call(**_stack(draw, "decoder"), **_target(draw, _WIDTH, True))
