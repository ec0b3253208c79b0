"""The library's Transformer stacks, which take the library's layers."""

from opdiff.declare import Weights, port

from .common import MINDSPORE, PADDLE

# The cases spell a layer as the target's own, so one of the library's is built to the same plan.
_PLANS = {
    PADDLE: ("{0}.activation.__name__.lstrip('_')", "{0}.normalize_before"),
    MINDSPORE: ("{0}.activation1", "{0}.norm_first"),
}
# The final norm stays the target's own.
_WEIGHTS = {
    PADDLE: Weights(),
    MINDSPORE: Weights({r"norm\.weight": "norm.gamma", r"norm\.bias": "norm.beta"}),
}
_INPUTS = {
    "Encoder": "src, $given(mask, src_key_padding_mask, is_causal)",
    "Decoder": "tgt, memory, $given(tgt_mask, memory_mask, tgt_key_padding_mask,"
    " memory_key_padding_mask, tgt_is_causal)",
}

for package, plan in _PLANS.items():
    for part, inputs in _INPUTS.items():
        activation, norm_first = (code.format(f"{part.lower()}_layer") for code in plan)
        port(
            f"torch.nn.Transformer{part}",
            f"{package}.nn.Transformer{part}",
            weights=_WEIGHTS[package],
            call=f"""
            block = {package}.nn.Transformer{part}Layer(
                8, 4, 6, 0.0, {activation}, batch_first=True, norm_first={norm_first}
            )
            layer = $api(block, num_layers, $rest)
            layer({inputs})
            """,
        )
