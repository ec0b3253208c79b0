"""MultiheadAttention for both targets. Each mixes it in ahead of its own base class."""

from __future__ import annotations

from typing import Any

from .attention import head_width


def xavier_bound(shape: tuple[int, ...]) -> float:
    area = 1
    for side in shape[2:]:
        area *= side
    return float((6 / ((shape[0] + shape[1]) * area)) ** 0.5)


class MultiHead:
    training: bool
    _parts: Any
    """The target's layers and makers of parameters."""
    _attend: Any
    """Its `multi_head_attention_forward`."""

    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout: float = 0.0,
        bias: bool = True,
        add_bias_kv: bool = False,
        add_zero_attn: bool = False,
        kdim: int | None = None,
        vdim: int | None = None,
        batch_first: bool = False,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.embed_dim, self.num_heads = embed_dim, num_heads
        self.head_dim = head_width(embed_dim, num_heads)
        self.kdim = embed_dim if kdim is None else kdim
        self.vdim = embed_dim if vdim is None else vdim
        self.dropout, self.add_zero_attn, self.batch_first = dropout, add_zero_attn, batch_first
        parts, is_packed = self._parts, self.kdim == self.vdim == embed_dim

        def xavier(*shape: int) -> Any:
            return parts.uniform(shape, xavier_bound(shape), dtype, device)

        def position() -> Any:
            return parts.normal((1, 1, embed_dim), embed_dim**-0.5, dtype, device)

        self.q_proj_weight = None if is_packed else xavier(embed_dim, embed_dim)
        self.k_proj_weight = None if is_packed else xavier(embed_dim, self.kdim)
        self.v_proj_weight = None if is_packed else xavier(embed_dim, self.vdim)
        self.in_proj_weight = xavier(3 * embed_dim, embed_dim) if is_packed else None
        self.in_proj_bias = parts.zeros((3 * embed_dim,), dtype, device) if bias else None
        self.bias_k = position() if add_bias_kv else None
        self.bias_v = position() if add_bias_kv else None
        out_proj = parts.Linear(embed_dim, embed_dim, bias, device, dtype)
        if bias:
            out_proj.bias = parts.zeros((embed_dim,), dtype, device)
        self.out_proj = out_proj
        parts.start_training(self)

    def forward(
        self,
        query: Any,
        key: Any,
        value: Any,
        key_padding_mask: Any = None,
        need_weights: bool = True,
        attn_mask: Any = None,
        average_attn_weights: bool = True,
        is_causal: bool = False,
    ) -> tuple[Any, Any]:
        is_turned, turn = self.batch_first and query.ndim == 3, (1, 0, 2)
        if is_turned:
            query, key, value = query.transpose(turn), key.transpose(turn), value.transpose(turn)
        output, weights = self._attend(
            query,
            key,
            value,
            self.embed_dim,
            self.num_heads,
            self.in_proj_weight,
            self.in_proj_bias,
            self.bias_k,
            self.bias_v,
            self.add_zero_attn,
            self.dropout,
            self.out_proj.weight,
            self.out_proj.bias,
            training=self.training,
            key_padding_mask=key_padding_mask,
            need_weights=need_weights,
            attn_mask=attn_mask,
            use_separate_proj_weight=self.in_proj_weight is None,
            q_proj_weight=self.q_proj_weight,
            k_proj_weight=self.k_proj_weight,
            v_proj_weight=self.v_proj_weight,
            average_attn_weights=average_attn_weights,
            is_causal=is_causal,
        )
        return output.transpose(turn) if is_turned else output, weights
