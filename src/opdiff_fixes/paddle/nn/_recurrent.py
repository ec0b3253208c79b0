"""Recurrent layers on Paddle's fused kernel. They take no packed sequences."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from ..._shared.recurrent import Recurrent, check_input, check_state, rnn_mode
from .._support import parameters
from .._support.recurrence import step
from .functional._dropout import dropout
from .functional._linear import linear


class _Stack(Recurrent, paddle.nn.Layer):
    def __init__(self, mode: str, *options: Any, device: Any, dtype: Any) -> None:
        super().__init__()
        for name, shape in self._configure(mode, *options).items():
            setattr(self, name, parameters.uniform(shape, self.hidden_size**-0.5, dtype, device))
        # The kernel wants a place for its random state, though it is never asked to drop.
        self._dropout_state = self.create_variable(dtype=paddle.base.core.VarDesc.VarType.UINT8)

    def forward(self, input: Tensor, hx: Any = None) -> tuple[Tensor, Any]:
        check_input(input.shape, 3, self.input_size)
        is_batched, count = input.ndim == 3, self._directions
        is_turned = is_batched and self.batch_first
        x = input.transpose([1, 0, 2]) if is_turned else input
        shapes = [[self.num_layers * count, *x.shape[1:-1], n] for n in self._state_widths]
        if hx is None:
            state = [paddle.zeros(shape, x.dtype) for shape in shapes]
        else:
            state = list(hx) if self.mode == "LSTM" else [hx]
            for at, shape in enumerate(shapes):
                check_state(state[at].shape, shape)
        if not is_batched:
            x, state = x.unsqueeze(1), [part.unsqueeze(1) for part in state]

        ends = []
        for layer in range(self.num_layers):
            x = dropout(x, self.dropout, self.training) if layer else x
            start = [part[layer * count : (layer + 1) * count] for part in state]
            cells = [self._weights(layer * count + side) for side in range(count)]
            x, end = (self._stepped if self.proj_size else self._fused)(x, start, cells)
            ends.append(end)
        state = [paddle.concat([end[at] for end in ends]) for at in range(len(shapes))]

        if not is_batched:
            x, state = x.squeeze(1), [part.squeeze(1) for part in state]
        x = x.transpose([1, 0, 2]) if is_turned else x
        return x, tuple(state) if self.mode == "LSTM" else state[0]

    def _fused(self, x: Tensor, start: list[Tensor], cells: list[Any]) -> tuple[Tensor, Any]:
        """One layer. The kernel crashes without biases, and has no gradient in its test mode."""
        weights = [weight for cell in cells for weight in cell[:2]]
        for cell in cells:
            weights += cell[2:] or [paddle.zeros(cell[0].shape[:1], x.dtype) for _ in range(2)]
        if paddle.in_dynamic_mode() and not all(t.stop_gradient for t in (x, *start, *weights)):
            weights = [_differentiated(weight) for weight in weights]
        sizes = (self.bidirectional, x.shape[-1], self.hidden_size, 1)
        output, _, end = paddle._C_ops.rnn(
            x, start, weights, None, self._dropout_state, 0.0, *sizes, self.mode, 0, False
        )
        return output, end

    def _stepped(self, x: Tensor, start: list[Tensor], cells: list[Any]) -> tuple[Tensor, Any]:
        """One layer with a projection, which the kernel lacks."""
        outputs, ends = [], []
        for side, cell in enumerate(cells):
            bias_ih, bias_hh = cell[2:4] if self.bias else (None, None)
            feeds = paddle.unbind(linear(x, cell[0], bias_ih))
            state, steps = [part[side] for part in start], []
            for fed in feeds[::-1] if side else feeds:
                output, memory = step("LSTM", fed, linear(state[0], cell[1], bias_hh), state)
                state = [linear(output, cell[-1]), memory]
                steps.append(state[0])
            outputs.append(paddle.stack(steps[::-1] if side else steps))
            ends.append(state)
        return paddle.concat(outputs, -1), [paddle.stack([e[at] for e in ends]) for at in (0, 1)]


def _differentiated(weight: Tensor) -> Tensor:
    """The backward pass fails on a frozen weight, so that gets a stand-in."""
    return weight.detach().requires_grad_() if weight.stop_gradient else weight


class RNN(_Stack):
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        nonlinearity: str = "tanh",
        bias: bool = True,
        batch_first: bool = False,
        dropout: float = 0.0,
        bidirectional: bool = False,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        options = (input_size, hidden_size, num_layers, bias, batch_first, dropout, bidirectional)
        super().__init__(rnn_mode(nonlinearity), *options, 0, device=device, dtype=dtype)
        self.nonlinearity = nonlinearity


class LSTM(_Stack):
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        bias: bool = True,
        batch_first: bool = False,
        dropout: float = 0.0,
        bidirectional: bool = False,
        proj_size: int = 0,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        options = (input_size, hidden_size, num_layers, bias, batch_first, dropout, bidirectional)
        super().__init__("LSTM", *options, proj_size, device=device, dtype=dtype)


class GRU(_Stack):
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        bias: bool = True,
        batch_first: bool = False,
        dropout: float = 0.0,
        bidirectional: bool = False,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        options = (input_size, hidden_size, num_layers, bias, batch_first, dropout, bidirectional)
        super().__init__("GRU", *options, 0, device=device, dtype=dtype)
