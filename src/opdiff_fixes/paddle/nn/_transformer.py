"""Attention and the Transformer. Paddle's put the batch first, and True in their masks attends."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, ClassVar

import paddle
from paddle import Tensor
from paddle.nn import Layer, initializer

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
    """What the shared layers are built from."""

    Linear, Dropout, LayerNorm, List = Linear, Dropout, LayerNorm, paddle.nn.LayerList
    activations: ClassVar = {"relu": relu, "gelu": gelu}
    uniform = staticmethod(parameters.uniform)
    named_parameters = staticmethod(Layer.named_parameters)

    @staticmethod
    def attention(*arguments: Any, **options: Any) -> Layer:
        return MultiheadAttention(*arguments, **options)

    @staticmethod
    def zeros(shape: Sequence[int], dtype: Any, device: Any) -> Tensor:
        return parameters.filled(shape, 0.0, dtype, device)

    @staticmethod
    def normal(shape: Sequence[int], deviation: float, dtype: Any, device: Any) -> Tensor:
        weight = parameters.filled(shape, 0.0, dtype, device)
        initializer.Normal(0.0, deviation)(weight)
        return weight

    @staticmethod
    def redraw(weight: Tensor, bound: float) -> None:
        initializer.Uniform(-bound, bound)(weight)

    @staticmethod
    def start_training(layer: Layer) -> None:
        """A new layer of Paddle's trains already."""


class MultiheadAttention(MultiHead, Layer):
    _parts = _Parts
    _attend = staticmethod(multi_head_attention_forward)


class TransformerEncoderLayer(EncoderLayer, Layer):
    _parts = _Parts


class TransformerDecoderLayer(DecoderLayer, Layer):
    _parts = _Parts


class TransformerEncoder(Encoder, Layer):
    _parts = _Parts


class TransformerDecoder(Decoder, Layer):
    _parts = _Parts


class Transformer(EncoderDecoder, Layer):
    _parts = _Parts
    _encoding = TransformerEncoder, TransformerEncoderLayer
    _decoding = TransformerDecoder, TransformerDecoderLayer

    @staticmethod
    def generate_square_subsequent_mask(sz: int, device: Any = None, dtype: Any = None) -> Tensor:
        return paddle.full([sz, sz], -math.inf, dtype, device=device).triu(1)
