"""The Transformer's layers for both targets. Each mixes them in ahead of its own base class."""

from __future__ import annotations

from typing import Any


class _Block:
    _parts: Any
    """The target's layers and activations."""
    _attentions: tuple[str, ...]
    self_attn: Any
    norm1: Any
    norm2: Any
    dropout1: Any
    dropout2: Any

    def __init__(
        self,
        d_model: int,
        nhead: int,
        dim_feedforward: int = 2048,
        dropout: float = 0.1,
        activation: Any = "relu",
        layer_norm_eps: float = 1e-5,
        batch_first: bool = False,
        norm_first: bool = False,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        parts, common = self._parts, {"bias": bias, "device": device, "dtype": dtype}
        for name in self._attentions:
            attention = parts.attention(d_model, nhead, dropout, batch_first=batch_first, **common)
            setattr(self, name, attention)
        self.linear1 = parts.Linear(d_model, dim_feedforward, **common)
        self.dropout = parts.Dropout(dropout)
        self.linear2 = parts.Linear(dim_feedforward, d_model, **common)
        for number in range(1, len(self._attentions) + 2):
            setattr(self, f"norm{number}", parts.LayerNorm(d_model, layer_norm_eps, **common))
            setattr(self, f"dropout{number}", parts.Dropout(dropout))
        if isinstance(activation, str) and activation not in parts.activations:
            raise ValueError(f"activation must be 'relu', 'gelu' or callable, not {activation!r}")
        self.activation = parts.activations.get(activation, activation)
        self.norm_first = norm_first
        parts.start_training(self)

    def _sa_block(self, x: Any, mask: Any, padding: Any, is_causal: bool = False) -> Any:
        return self.dropout1(self.self_attn(x, x, x, padding, False, mask, True, is_causal)[0])

    def _feed_forward(self, x: Any) -> Any:
        return self.linear2(self.dropout(self.activation(self.linear1(x))))


class EncoderLayer(_Block):
    _attentions = ("self_attn",)

    def forward(
        self,
        src: Any,
        src_mask: Any = None,
        src_key_padding_mask: Any = None,
        is_causal: bool = False,
    ) -> Any:
        if self.norm_first:
            x = src + self._sa_block(self.norm1(src), src_mask, src_key_padding_mask, is_causal)
            return x + self._ff_block(self.norm2(x))
        x = self.norm1(src + self._sa_block(src, src_mask, src_key_padding_mask, is_causal))
        return self.norm2(x + self._ff_block(x))

    def _ff_block(self, x: Any) -> Any:
        return self.dropout2(self._feed_forward(x))


class DecoderLayer(_Block):
    _attentions = ("self_attn", "multihead_attn")
    multihead_attn: Any
    norm3: Any
    dropout3: Any

    def forward(
        self,
        tgt: Any,
        memory: Any,
        tgt_mask: Any = None,
        memory_mask: Any = None,
        tgt_key_padding_mask: Any = None,
        memory_key_padding_mask: Any = None,
        tgt_is_causal: bool = False,
        memory_is_causal: bool = False,
    ) -> Any:
        own = (tgt_mask, tgt_key_padding_mask, tgt_is_causal)
        remembered = (memory, memory_mask, memory_key_padding_mask, memory_is_causal)
        if self.norm_first:
            x = tgt + self._sa_block(self.norm1(tgt), *own)
            x = x + self._mha_block(self.norm2(x), *remembered)
            return x + self._ff_block(self.norm3(x))
        x = self.norm1(tgt + self._sa_block(tgt, *own))
        x = self.norm2(x + self._mha_block(x, *remembered))
        return self.norm3(x + self._ff_block(x))

    def _mha_block(
        self, x: Any, memory: Any, mask: Any, padding: Any, is_causal: bool = False
    ) -> Any:
        attended = self.multihead_attn(x, memory, memory, padding, False, mask, True, is_causal)
        return self.dropout2(attended[0])

    def _ff_block(self, x: Any) -> Any:
        return self.dropout3(self._feed_forward(x))
