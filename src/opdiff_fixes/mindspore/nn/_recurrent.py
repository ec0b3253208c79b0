"""The LSTM. It takes no packed sequences."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import mindspore
from mindspore import Tensor, nn, ops

from ..._shared.recurrent import Recurrent, check_input, check_state
from .._support import parameters
from .._support.promotion import HALF
from .functional._dropout import dropout
from .functional._linear import linear


class LSTM(Recurrent, nn.Cell):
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
        super().__init__()
        options = (input_size, hidden_size, num_layers, bias, batch_first, dropout, bidirectional)
        for name, shape in self._configure("LSTM", *options, proj_size).items():
            setattr(self, name, parameters.uniform(shape, hidden_size**-0.5, dtype))
        # The kernel has no projection, and Ascend's computes in float16.
        self._has_kernel = not proj_size and mindspore.get_context("device_target") == "CPU"
        self.set_train()

    def construct(
        self, input: Tensor, hx: Sequence[Tensor] | None = None
    ) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        check_input(input.shape, 3, self.input_size)
        is_batched, dtype = input.ndim == 3, input.dtype
        is_turned = is_batched and self.batch_first
        x = input.swapaxes(0, 1) if is_turned else input
        outer = (self.num_layers * self._directions, *x.shape[1:-1])
        if hx is None:
            hx = [ops.zeros((*outer, width), dtype) for width in self._state_widths]
        check_state(hx[0].shape, (*outer, self._state_widths[0]))
        check_state(hx[1].shape, (*outer, self._state_widths[1]))
        x, h, c = _widened(x), _widened(hx[0]), _widened(hx[1])
        if not is_batched:
            x, h, c = x.unsqueeze(1), h.unsqueeze(1), c.unsqueeze(1)
        x, h, c = self._layers(x, h, c)
        if not is_batched:
            x, h, c = x.squeeze(1), h.squeeze(1), c.squeeze(1)
        x = x.swapaxes(0, 1) if is_turned else x
        return x.astype(dtype), (h.astype(dtype), c.astype(dtype))

    def _layers(self, x: Tensor, h: Tensor, c: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        run = self._fused if self._has_kernel and x.dtype == mindspore.float32 else self._stepped
        h, c = ops.unstack(h), ops.unstack(c)
        last_outputs, last_memories = [], []
        for layer in range(self.num_layers):
            x = dropout(x, self.dropout, self.training) if layer else x
            outputs = []
            for side in range(self._directions):
                at = layer * self._directions + side
                weights = [_widened(weight) for weight in self._weights(at)]
                output, last, memory = run(ops.flip(x, (0,)) if side else x, h[at], c[at], weights)
                outputs.append(ops.flip(output, (0,)) if side else output)
                last_outputs.append(last)
                last_memories.append(memory)
            x = ops.cat(outputs, -1) if self.bidirectional else outputs[0]
        return x, ops.stack(last_outputs), ops.stack(last_memories)

    def _fused(self, x: Tensor, h: Tensor, c: Tensor, weights: list[Tensor]) -> tuple[Tensor, ...]:
        parts = [weights[0].reshape((-1, 1, 1)), weights[1].reshape((-1, 1, 1))]
        if self.bias:
            parts.append((weights[2] + weights[3]).reshape((-1, 1, 1)))
        kernel = ops.LSTM(x.shape[-1], self.hidden_size, 1, self.bias, False, 0.0)
        results = kernel(x, h.unsqueeze(0), c.unsqueeze(0), ops.cat(parts))
        return results[0], results[1].squeeze(0), results[2].squeeze(0)

    def _stepped(
        self, x: Tensor, h: Tensor, c: Tensor, weights: list[Tensor]
    ) -> tuple[Tensor, ...]:
        outputs = []
        bias = weights[2] + weights[3] if self.bias else None
        for fed in ops.unstack(linear(x, weights[0], bias)):
            admit, keep, candidate, emit = ops.chunk(fed + linear(h, weights[1]), 4, 1)
            c = ops.sigmoid(keep) * c + ops.sigmoid(admit) * ops.tanh(candidate)
            h = ops.sigmoid(emit) * ops.tanh(c)
            h = linear(h, weights[-1]) if self.proj_size else h
            outputs.append(h)
        return ops.stack(outputs), h, c


def _widened(x: Tensor) -> Tensor:
    """In float16 the kernel's gradients are wrong."""
    return x.float() if x.dtype in HALF else x
