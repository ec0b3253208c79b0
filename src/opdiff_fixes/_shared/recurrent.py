"""Torch's attributes and weights of the recurrent layers, mixed in ahead of a base class."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .dropout import check_rate

GATES = {"RNN_TANH": 1, "RNN_RELU": 1, "GRU": 3, "LSTM": 4}


def rnn_mode(nonlinearity: str) -> str:
    if nonlinearity not in ("tanh", "relu"):
        raise ValueError(f"nonlinearity must be 'tanh' or 'relu', not {nonlinearity!r}")
    return f"RNN_{nonlinearity.upper()}"


def cell_shapes(
    mode: str, input_size: int, hidden_size: int, bias: bool, proj_size: int = 0
) -> dict[str, tuple[int, ...]]:
    """Those of one cell's weights, in torch's order."""
    rows = GATES[mode] * hidden_size
    shapes: dict[str, tuple[int, ...]] = {
        "weight_ih": (rows, input_size),
        "weight_hh": (rows, proj_size or hidden_size),
    }
    if bias:
        shapes.update(bias_ih=(rows,), bias_hh=(rows,))
    if proj_size:
        shapes["weight_hr"] = (proj_size, hidden_size)
    return shapes


def check_input(shape: Sequence[int], batched_rank: int, input_size: int) -> None:
    if len(shape) not in (batched_rank - 1, batched_rank) or shape[-1] != input_size:
        raise ValueError(
            f"input must be {batched_rank - 1}-d or {batched_rank}-d, with {input_size} features"
        )


def check_state(shape: Sequence[int], expected: Sequence[int]) -> None:
    if tuple(shape) != tuple(expected):
        raise ValueError(f"the state must have shape {tuple(expected)}, not {tuple(shape)}")


class Recurrent:
    _state_widths: tuple[int, ...]

    def _configure(
        self,
        mode: str,
        input_size: int,
        hidden_size: int,
        num_layers: int,
        bias: bool,
        batch_first: bool,
        dropout: float,
        bidirectional: bool,
        proj_size: int,
    ) -> dict[str, tuple[int, ...]]:
        """Returns the shapes of the weights, which the target then makes."""
        check_rate(dropout)
        if hidden_size <= 0 or num_layers <= 0:
            raise ValueError("hidden_size and num_layers must be positive")
        if not 0 <= proj_size < hidden_size:
            raise ValueError(f"proj_size must be below hidden_size, but got {proj_size}")
        self.mode, self.input_size, self.hidden_size = mode, input_size, hidden_size
        self.num_layers, self.bias, self.batch_first = num_layers, bias, batch_first
        self.dropout, self.bidirectional, self.proj_size = float(dropout), bidirectional, proj_size
        self._directions = 2 if bidirectional else 1
        width = proj_size or hidden_size
        self._state_widths = (width, hidden_size) if mode == "LSTM" else (width,)
        shapes, names = {}, []
        for layer in range(num_layers):
            given = width * self._directions if layer else input_size
            cell = cell_shapes(mode, given, hidden_size, bias, proj_size)
            for suffix in (f"_l{layer}", f"_l{layer}_reverse")[: self._directions]:
                shapes.update({name + suffix: shape for name, shape in cell.items()})
                names.append(tuple(name + suffix for name in cell))
        self._weight_names = tuple(names)
        return shapes

    def _weights(self, cell: int) -> list[Any]:
        """Cells are counted by layer, then by direction."""
        return [getattr(self, name) for name in self._weight_names[cell]]

    def flatten_parameters(self) -> None:
        """Does nothing. Models call it for cuDNN's sake."""
