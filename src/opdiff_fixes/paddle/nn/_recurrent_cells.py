"""Recurrent cells. Paddle's return the output beside the state, and always need a batch axis."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from ..._shared.recurrent import cell_shapes, check_input, check_state, rnn_mode
from .._support import parameters
from .._support.recurrence import step
from .functional._linear import linear


class _Cell(paddle.nn.Layer):
    _mode: str

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.input_size, self.hidden_size, self.bias = input_size, hidden_size, bias
        for name, shape in cell_shapes(self._mode, input_size, hidden_size, bias).items():
            setattr(self, name, parameters.uniform(shape, hidden_size**-0.5, dtype, device))
        if not bias:
            self.bias_ih = self.bias_hh = None

    def forward(self, input: Tensor, hx: Any = None) -> Any:
        check_input(input.shape, 2, self.input_size)
        shape, is_pair = [*input.shape[:-1], self.hidden_size], self._mode == "LSTM"
        if hx is None:
            state = [paddle.zeros(shape, input.dtype)] * (2 if is_pair else 1)
        else:
            state = list(hx) if is_pair else [hx]
            for part in state:
                check_state(part.shape, shape)
        fed = linear(input, self.weight_ih, self.bias_ih)
        state = step(self._mode, fed, linear(state[0], self.weight_hh, self.bias_hh), state)
        return tuple(state) if is_pair else state[0]


class RNNCell(_Cell):
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        nonlinearity: str = "tanh",
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        self._mode, self.nonlinearity = rnn_mode(nonlinearity), nonlinearity
        super().__init__(input_size, hidden_size, bias, device, dtype)


class LSTMCell(_Cell):
    _mode = "LSTM"


class GRUCell(_Cell):
    _mode = "GRU"
