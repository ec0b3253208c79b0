"""The Transformer's ports. Its five classes differ alike, so they share their code."""

from collections.abc import Mapping

from opdiff.declare import Weights, port

from . import transformer  # noqa: F401  (the cases that these ports belong to)
from .attention import PADDLE_PROJECTIONS

_PROJECTIONS = Weights({**PADDLE_PROJECTIONS, r"(.*linear\d\.weight)": r"\1.T"})
_PADDLE = Weights(lambda name: _PROJECTIONS.name_of(name.replace("multihead_attn", "cross_attn")))
_MINDSPORE = Weights(
    {
        r"(.*)linear(\d\.\w+)": r"\1dense\2",
        r"(.*norm\d?)\.weight": r"\1.gamma",
        r"(.*norm\d?)\.bias": r"\1.beta",
    }
)

Masks = Mapping[str, str]
"""Each attention mask, with the padding mask of the same keys."""


def _given(*names: str) -> str:
    """Both targets call the encoder's `mask` `src_mask`."""
    same = [name for name in names if name != "mask"]
    return f"$given({', '.join(same + ['src_mask=mask'] * ('mask' in names))})"


def _to_mindspore(name: str, first: str, sequences: list[str], masks: Masks, hint: str) -> None:
    is_stack = "_layer," in first
    names = [*masks, *masks.values()]
    dtype = f"{sequences[0]}.dtype"
    inputs = ", ".join(sequences)
    port(
        f"torch.nn.{name}",
        f"mindspore.nn.{name}",
        weights=_MINDSPORE,
        # A layer keeps its dtype apart from its parameters', so casting those is not enough.
        call=f"""
        layer = $api({first}, $rest{"" if is_stack else f", dtype={dtype}"})
        layer({inputs}, {_given(*names, hint)})
        """,
    )


def _to_paddle(name: str, first: str, sequences: list[str], masks: Masks, hint: str) -> None:
    used = f"layer({', '.join(sequences)}, {_given(*masks, *masks.values(), hint)})"
    if "_layer," in first:
        call = f"layer = $api({first}, $rest)\n{used}"
    else:
        # Paddle's layers require the width that torch's leave optional.
        width = "$given(dim_feedforward)" if name == "Transformer" else "dim_feedforward"
        call = (
            "layout = unless_paddles_way($given(batch_first))\n"
            f"layer = $api({first}, {width},"
            f" $given(normalize_before=norm_first, bias_attr=bias), $rest, **layout)\n{used}"
        )
    port(f"torch.nn.{name}", f"paddle.nn.{name}", weights=_PADDLE, call=call)


_SOURCE = {"src_mask": "src_key_padding_mask"}
_TARGET = {"tgt_mask": "tgt_key_padding_mask", "memory_mask": "memory_key_padding_mask"}
_SIZES = "d_model, nhead"
for _port in (_to_mindspore, _to_paddle):
    _port("TransformerEncoderLayer", _SIZES, ["src"], _SOURCE, "is_causal")
    _port("TransformerDecoderLayer", _SIZES, ["tgt", "memory"], _TARGET, "tgt_is_causal")
    _port(
        "TransformerEncoder",
        "encoder_layer, num_layers",
        ["src"],
        {"mask": "src_key_padding_mask"},
        "is_causal",
    )
    _port(
        "TransformerDecoder",
        "decoder_layer, num_layers",
        ["tgt", "memory"],
        _TARGET,
        "tgt_is_causal",
    )
    _port(
        "Transformer",
        f"{_SIZES}, num_encoder_layers, num_decoder_layers",
        ["src", "tgt"],
        _SOURCE | _TARGET,
        "tgt_is_causal",
    )
