"""One step of each recurrent cell. A state is a list: the output, and then an LSTM's memory."""

from __future__ import annotations

from collections.abc import Sequence

import paddle
from paddle import Tensor
from paddle.nn.functional import relu, sigmoid


def step(mode: str, fed: Tensor, recalled: Tensor, state: Sequence[Tensor]) -> list[Tensor]:
    """`fed` and `recalled` are the linear maps of the input and of the last output."""
    if mode == "GRU":
        new, old = paddle.chunk(fed, 3, -1), paddle.chunk(recalled, 3, -1)
        reset, update = sigmoid(new[0] + old[0]), sigmoid(new[1] + old[1])
        candidate = paddle.tanh(new[2] + reset * old[2])
        return [candidate + update * (state[0] - candidate)]
    if mode == "LSTM":
        admit, keep, candidate, emit = paddle.chunk(fed + recalled, 4, -1)
        memory = sigmoid(keep) * state[1] + sigmoid(admit) * paddle.tanh(candidate)
        return [sigmoid(emit) * paddle.tanh(memory), memory]
    return [relu(fed + recalled) if mode == "RNN_RELU" else paddle.tanh(fed + recalled)]
