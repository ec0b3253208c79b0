"""Linear maps and table look-ups."""

from __future__ import annotations

import paddle
from paddle import Tensor
from paddle.compat.nn import functional as compat

from ...._shared.embedding import padding_row


def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    # `paddle.nn.functional.linear` takes the weight as [in, out].
    return compat.linear(input, weight, bias)


def embedding(
    input: Tensor,
    weight: Tensor,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Tensor:
    # Given `padding_idx`, Paddle returns zeros whatever that row holds. Torch only freezes it.
    padding = padding_row(padding_idx, weight.shape[0])
    max_norm = max_norm if 0 not in input.shape else None
    rows = paddle.nn.functional.embedding(
        input, weight, None, max_norm, norm_type, sparse, scale_grad_by_freq
    )
    if padding is None or rows.stop_gradient:
        return rows
    is_padding = (input == padding).unsqueeze(-1)
    if paddle.in_dynamic_mode():
        return _with_hook(rows, is_padding)
    return paddle.where(is_padding, rows.detach(), rows)


def _with_hook(rows: Tensor, is_padding: Tensor) -> Tensor:
    """Spares a pass over the rows. It stands apart because `to_static` rewrites any hook."""
    rows.register_hook(lambda gradient: gradient.masked_fill(is_padding, 0))
    # The view keeps the result's own gradient whole.
    return rows.unsqueeze(0).squeeze(0)
