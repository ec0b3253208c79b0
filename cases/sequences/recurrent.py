"""Recurrent layers and their cells."""

from typing import Any

from opdiff.declare import OMIT, Call, Draw, Weights, alone, case, invalid, policy, port

from .common import (
    batch_and_length,
    batch_first,
    features,
    laid_out,
    signed,
    switch,
    with_dropout,
)

_INPUT_SIZE = 4
_OPTIONS = "num_layers=1, bias=True, batch_first=False, dropout=0.0, bidirectional=False"
_NO_BIAS = "**({} if bias else dict(bias_ih_attr=False, bias_hh_attr=False))"
_CONVERTED = (
    "$given(time_major=not batch_first,"
    f" direction='bidirectional' if bidirectional else 'forward'), $rest, {_NO_BIAS}"
)
# Without biases, Paddle's cells keep frozen ones of zero.
_PADDLE = Weights({"weight_hr_l0": "0.cell.weight_ho.T"}, spare=[r".*\bbias_(ih|hh)(_l\d.*)?"])
_SIZES = {"input_size": "hidden_size is both equal to it and not"}


def _hidden_size(draw: Draw) -> int:
    menu = {"is 5": 5, "equals input_size": alone(_INPUT_SIZE), "is 16": alone(16)}
    return int(draw.pick("hidden_size", menu))


def _nonlinearity(draw: Draw) -> Any:
    return draw.pick("nonlinearity", [OMIT, "relu", alone("tanh"), invalid("sigmoid")])


def _state(draw: Draw, dtype: str, outer: tuple[int, ...], widths: list[int]) -> Any:
    """One tensor, or the pair of an LSTM."""
    if not draw.pick("hx", {"is given": True, "is left out": False}):
        return OMIT
    parts = tuple(signed(draw, f"hx{at}", dtype, (*outer, n)) for at, n in enumerate(widths))
    return parts if len(parts) > 1 else parts[0]


def _stack(draw: Draw) -> dict[str, Any]:
    return {
        "input_size": _INPUT_SIZE,
        "hidden_size": _hidden_size(draw),
        "num_layers": draw.pick("num_layers", [OMIT, 2, alone(1)]),
        "bias": switch(draw, "bias", default=True),
        "batch_first": batch_first(draw),
        "bidirectional": switch(draw, "bidirectional"),
    }


def _layer(draw: Draw, name: str) -> Call:
    options = _stack(draw)
    cells = (2 if options["num_layers"] == 2 else 1) * (1 + (options["bidirectional"] is True))
    widths = [options["hidden_size"]] * (1 + (name == "LSTM"))
    if name == "RNN":
        options["nonlinearity"] = _nonlinearity(draw)
    # Paddle numbers its tensors four to a cell. With a fifth, the names of later cells slip, and
    # no weights could be loaded by them.
    if name == "LSTM" and cells == 1:
        options["proj_size"] = draw.pick("proj_size", [OMIT, 3, alone(0)])
        widths[0] = 3 if options["proj_size"] == 3 else widths[0]
    batch, length = batch_and_length(draw, "input")
    x = features(draw, "input", laid_out(batch, length, _INPUT_SIZE, options["batch_first"]))
    hx = _state(draw, x.dtype, (cells, *batch), widths)
    return with_dropout(draw, Call(**options, input=x, hx=hx), default=0.0)


def _declare_layer(name: str, in_paddle: str, own: str = "", passed: str = "") -> None:
    api = f"torch.nn.{name}"
    signature = f"(input_size, hidden_size, {_OPTIONS}{own})(input, hx)"
    declare = case(api, signature, policy=policy.ACCUMULATED, weights=True, constants=_SIZES)
    declare(lambda draw: _layer(draw, name))
    port(
        api,
        f"paddle.nn.{in_paddle}",
        weights=_PADDLE,
        call=f"""
        layer = $api(input_size, hidden_size, $given({passed}), {_CONVERTED})
        layer(input, hx)
        """,
    )
    # There `autograd.backward` fails on two outputs of one node, though a loss over both works.
    state = "[part.clone() for part in state]" if name == "LSTM" else "state.clone()"
    port(
        api,
        f"paddle.nn.{in_paddle}",
        call=f"""
        layer = $api(input_size, hidden_size, $given({passed}), {_CONVERTED})
        output, state = layer(input, hx)
        output.clone(), {state}
        """,
        before="3.3",
    )


_declare_layer("RNN", "SimpleRNN", ", nonlinearity='tanh'", "activation=nonlinearity")
_declare_layer("LSTM", "LSTM", ", proj_size=0", "proj_size=proj_size")
_declare_layer("GRU", "GRU")


@case(
    "torch.nn.RNNBase",
    f"(mode, input_size, hidden_size, {_OPTIONS}, proj_size=0)",
    weights=True,
    constants=_SIZES,
    no_gradient="torch's base class cannot be called, so its tensors and settings are compared",
    script="""
    layer = $api(mode, input_size, hidden_size, $rest)
    layer.mode, layer.num_layers, layer.dropout, layer.proj_size
    """,
)
def base(draw: Draw) -> Call:
    mode = draw.pick("mode", ["LSTM", "GRU", alone("RNN_TANH"), alone("RNN_RELU"), invalid("RNN")])
    options = _stack(draw)
    if mode == "LSTM" and options["num_layers"] != 2 and options["bidirectional"] is not True:
        options["proj_size"] = draw.pick("proj_size", [OMIT, 3])
    return Call(mode=mode, dropout=draw.pick("dropout", [OMIT, alone(0.5)]), **options)


port(
    "torch.nn.RNNBase",
    "paddle.nn.layer.rnn.RNNBase",
    weights=_PADDLE,
    call=f"""
    layer = $api(mode, input_size, hidden_size, {_CONVERTED})
    layer.mode, layer.num_layers, layer.dropout, layer.proj_size
    """,
)
port(
    "torch.nn.RNNBase",
    "paddle.nn.layer.rnn.RNNBase",
    call=f"""
    layer = $api(mode, input_size, hidden_size, {_CONVERTED})
    layer.mode, layer.num_layers, layer.dropout, 0
    """,
    before="3.0",
)


def _cell(draw: Draw, name: str) -> Call:
    hidden_size = _hidden_size(draw)
    batches = {"is batched": (3,), "has no batch axis": (), "has a batch of one": alone((1,))}
    batch = draw.pick("input.shape", batches, "shape")
    x = features(draw, "input", (*batch, _INPUT_SIZE))
    return Call(
        input_size=_INPUT_SIZE,
        hidden_size=hidden_size,
        bias=switch(draw, "bias", default=True),
        nonlinearity=_nonlinearity(draw) if name == "RNNCell" else OMIT,
        input=x,
        hx=_state(draw, x.dtype, batch, [hidden_size] * (1 + (name == "LSTMCell"))),
    )


def _declare_cell(name: str, in_paddle: str, own: str = "", passed: str = "") -> None:
    api = f"torch.nn.{name}"
    signature = f"(input_size, hidden_size, bias=True{own})(input, hx)"
    declare = case(api, signature, policy=policy.ACCUMULATED, weights=True, constants=_SIZES)
    declare(lambda draw: _cell(draw, name))
    # Paddle's cells return (output, state), and its pages say which to take.
    port(
        api,
        f"paddle.nn.{in_paddle}",
        call=f"""
        layer = $api(input_size, hidden_size, $given({passed}), {_NO_BIAS})
        layer(input, hx)[{int(name == "LSTMCell")}]
        """,
    )


_declare_cell("RNNCell", "SimpleRNNCell", ", nonlinearity='tanh'", "activation=nonlinearity")
_declare_cell("LSTMCell", "LSTMCell")
_declare_cell("GRUCell", "GRUCell")
