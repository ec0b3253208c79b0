"""Attention and the Transformer. MindSpore's misread a boolean mask that meets a float one."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, ClassVar

import mindspore
from mindspore import Parameter, Tensor, ops
from mindspore.common import initializer
from mindspore.nn import Cell, CellList

from ..._shared.multi_head import MultiHead
from ..._shared.transformer_layers import DecoderLayer, EncoderLayer
from ..._shared.transformer_stacks import Decoder, Encoder, EncoderDecoder
from .._support import parameters
from ._dropout import Dropout
from ._layer_norm import LayerNorm
from ._linear import Linear
from .functional._activations import gelu, relu
from .functional._attention import multi_head_attention_forward


class _Parts:
    """What the shared layers are built from. MindSpore places them, so `device` has no effect."""

    Linear, Dropout, LayerNorm, List = Linear, Dropout, LayerNorm, CellList
    activations: ClassVar = {"relu": relu, "gelu": gelu}
    named_parameters = staticmethod(Cell.parameters_and_names)

    @staticmethod
    def attention(*arguments: Any, **options: Any) -> Cell:
        return MultiheadAttention(*arguments, **options)

    @staticmethod
    def uniform(shape: Sequence[int], bound: float, dtype: Any, device: Any) -> Parameter:
        return parameters.uniform(shape, bound, dtype)

    @staticmethod
    def zeros(shape: Sequence[int], dtype: Any, device: Any) -> Parameter:
        return parameters.filled(shape, 0.0, dtype)

    @staticmethod
    def normal(shape: Sequence[int], deviation: float, dtype: Any, device: Any) -> Parameter:
        values = initializer.Normal(sigma=deviation)
        return Parameter(initializer.initializer(values, shape, dtype or mindspore.float32))

    @staticmethod
    def redraw(weight: Parameter, bound: float) -> None:
        values = initializer.initializer(initializer.Uniform(bound), weight.shape, weight.dtype)
        weight.set_data(values.init_data())

    @staticmethod
    def start_training(cell: Cell) -> None:
        # Unlike `set_train`, this leaves the mode of a cell that was passed in.
        cell.add_flags(training=True)


class MultiheadAttention(MultiHead, Cell):
    _parts = _Parts
    _attend = staticmethod(multi_head_attention_forward)
    construct = MultiHead.forward


class TransformerEncoderLayer(EncoderLayer, Cell):
    _parts = _Parts
    construct = EncoderLayer.forward


class TransformerDecoderLayer(DecoderLayer, Cell):
    _parts = _Parts
    construct = DecoderLayer.forward


class TransformerEncoder(Encoder, Cell):
    _parts = _Parts
    construct = Encoder.forward


class TransformerDecoder(Decoder, Cell):
    _parts = _Parts
    construct = Decoder.forward


class Transformer(EncoderDecoder, Cell):
    _parts = _Parts
    _encoding = TransformerEncoder, TransformerEncoderLayer
    _decoding = TransformerDecoder, TransformerDecoderLayer
    construct = EncoderDecoder.forward

    @staticmethod
    def generate_square_subsequent_mask(sz: int, device: Any = None, dtype: Any = None) -> Tensor:
        return ops.triu(ops.full((sz, sz), -math.inf, dtype=dtype or mindspore.float32), 1)
