"""The Transformer's ports and fixes. Its five classes differ alike, so they share their code."""

from collections.abc import Mapping

from opdiff.declare import Weights, port

from . import transformer  # noqa: F401  (the cases that these ports belong to)
from .attention import MINDSPORE_MASK, PADDLE_PROJECTIONS

_PROJECTIONS = Weights({**PADDLE_PROJECTIONS, r"(.*linear\d\.weight)": r"\1.T"})
_PADDLE = Weights(lambda name: _PROJECTIONS.name_of(name.replace("multihead_attn", "cross_attn")))
_MINDSPORE = Weights(
    {
        r"(.*)linear(\d\.\w+)": r"\1dense\2",
        r"(.*norm\d?)\.weight": r"\1.gamma",
        r"(.*norm\d?)\.bias": r"\1.beta",
    }
)

_MINDSPORE_BIASES = """
for name, weight in model.parameters_and_names():
    if name.endswith("out_proj.bias"):
        weight.set_data(mindspore.ops.zeros(weight.shape, weight.dtype))
layer = model
"""
_PADDLE_MASK = """
def merged(x, heads, mask, padding):  # Paddle has one mask, and its True means "attend".
    total = paddle.zeros([], x.dtype)
    if mask is not None and mask.ndim == 3:
        mask = mask.reshape([-1, heads, *mask.shape[1:]])
    for part in (mask, None if padding is None else padding[:, None, None]):
        if part is not None and part.dtype == paddle.bool:
            part = paddle.zeros(part.shape, x.dtype).masked_fill(part, float("-inf"))
        total = total if part is None else total + part
    return total
"""
_PADDLE_WEIGHTS = """
for name, part in model.named_sublayers():
    if isinstance(part, paddle.nn.Linear):
        rows, columns = part.weight.shape
        bound = (1.5 / rows) ** 0.5 if name.endswith(("q_proj", "k_proj", "v_proj")) else {bound}
        part.weight.set_value(paddle.uniform([rows, columns], min=-bound, max=bound))
        if "linear" in name and part.bias is not None:
            part.bias.set_value(paddle.uniform([columns], min=-(rows**-0.5), max=rows**-0.5))
"""
_PADDLE_NORMS = """\
    elif isinstance(part, paddle.nn.LayerNorm):
        part._epsilon, part.bias.stop_gradient = layer_norm_eps, not bias
"""
_TURN = """
def turn(x):  # Paddle puts the batch first.
    return x if batch_first else x.transpose([1, 0, 2])
"""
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
    options = "dim_feedforward, float(dropout), activation, layer_norm_eps=layer_norm_eps"
    options += f",\n    batch_first=batch_first, norm_first=norm_first, dtype={dtype}"
    built = f"model = $api(\n    {first}, {'norm' if is_stack else options},\n)"
    if not is_stack:
        # MindSpore's layers always have biases: frozen at zero, they do nothing.
        built += """
for name, weight in model.parameters_and_names():
    if not bias and name.endswith(("bias", "beta")):
        weight.set_data(mindspore.ops.zeros(weight.shape, weight.dtype))
        weight.requires_grad = False"""
    additive = "".join(f"    additive({mask}, {dtype}),\n" for mask in names)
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
        fix=f"{MINDSPORE_MASK}{built}{_MINDSPORE_BIASES}layer(\n    {inputs},\n{additive})",
    )


def _to_paddle(name: str, first: str, sequences: list[str], masks: Masks, hint: str) -> None:
    used = f"layer({', '.join(sequences)}, {_given(*masks, *masks.values(), hint)})"
    # torch's Transformer gives every matrix Xavier's distribution, unlike its parts.
    bound = "(6 / (rows + columns)) ** 0.5" if name == "Transformer" else "rows**-0.5"
    weights = _PADDLE_WEIGHTS.format(bound=bound)
    if "_layer," in first:
        call = f"layer = $api({first}, $rest)\n{used}"
        heads, turn = f"{first.partition(',')[0]}.self_attn.num_heads", "{}"
        built = f"model = $api({first}, norm){weights}"
    else:
        # Paddle's layers require the width that torch's leave optional.
        width = "$given(dim_feedforward)" if name == "Transformer" else "dim_feedforward"
        call = (
            "layout = unless_paddles_way($given(batch_first))\n"
            f"layer = $api({first}, {width},"
            f" $given(normalize_before=norm_first, bias_attr=bias), $rest, **layout)\n{used}"
        )
        heads, turn = "nhead", "turn({})"
        built = (
            f"{_TURN.lstrip()}model = $api(\n    {first}, dim_feedforward, dropout, activation,\n"
            f"    normalize_before=norm_first, bias_attr=bias,\n){weights}{_PADDLE_NORMS}"
        )
    merged = (f"    merged({sequences[0]}, {heads}, {a}, {b}),\n" for a, b in masks.items())
    inputs = ", ".join(map(turn.format, sequences))
    result = f"output = layer(\n    {inputs},\n{''.join(merged)})\n{turn.format('output')}"
    fix = f"{_PADDLE_MASK}{built}layer = model\n{result}"
    port(f"torch.nn.{name}", f"paddle.nn.{name}", weights=_PADDLE, call=call, fix=fix)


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
