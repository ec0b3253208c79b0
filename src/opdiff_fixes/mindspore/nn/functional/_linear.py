"""Linear maps and table look-ups."""

from __future__ import annotations

import math

import mindspore
from mindspore import Tensor, nn, ops

from ...._shared.embedding import padding_row
from ..._support.promotion import HALF


def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    if 0 not in input.shape and 0 not in weight.shape:
        return ops.dense(input, weight, bias)
    # On empty operands, as when an expert gets no tokens, the kernel leaves memory uninitialised.
    if input.shape[-1] != weight.shape[-1]:
        raise ValueError(f"an input of {input.shape} does not fit a weight of {weight.shape}")
    zeros = ops.zeros(input.shape[:-1] + weight.shape[:-1], input.dtype)
    return zeros if bias is None or 0 in zeros.shape else zeros + bias


def embedding(
    input: Tensor,
    weight: Tensor,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Tensor:
    if sparse:
        raise NotImplementedError("MindSpore has no sparse gradient for an embedding")
    padding = padding_row(padding_idx, weight.shape[0])
    if max_norm is not None:
        _renormalise(input, weight, max_norm, norm_type)
    rows = ops.gather(weight, input, 0)
    if scale_grad_by_freq:
        rows = _divide_gradient(rows, ops.gather(_counts(input, weight.shape[0]), input, 0))
    return rows if padding is None else _mask_gradient(rows, input == padding)


def _counts(input: Tensor, rows: int) -> Tensor:
    ids = input.reshape(-1)
    return ops.unsorted_segment_sum(ops.ones(ids.shape, mindspore.float32), ids, rows)


def _renormalise(input: Tensor, weight: Tensor, max_norm: float, norm_type: float) -> None:
    """Shortens in place the rows that are looked up, outside the gradient."""
    with mindspore._no_grad():
        ids = input.reshape(-1)
        rows = ops.gather(weight, ids, 0)
        sizes = (rows.float() if rows.dtype in HALF else rows).abs()
        if norm_type == math.inf:
            # `amax` skips NaN.
            norms = ops.where(sizes.isnan().any(1), sizes.sum(1), ops.amax(sizes, 1))
        else:
            norms = (sizes**norm_type).sum(1) ** (1 / norm_type)
        factors = ops.where(norms > max_norm, max_norm / (norms + 1e-7), ops.ones_like(norms))
        rows = (rows * factors.unsqueeze(1)).astype(weight.dtype)
        table = ops.tensor_scatter_update(weight, ids.unsqueeze(1), rows)
        # `copy_` misses a transposed tensor, and an assignment fails under `mindspore.grad`.
        if weight.is_contiguous():
            weight.copy_(table)
        else:
            weight[:] = table


class _MaskGradient(nn.Cell):
    """MindSpore's embedding trains its padding row. This stops it with no forward pass."""

    def construct(self, rows: Tensor, is_padding: Tensor) -> Tensor:
        return rows

    def bprop(
        self, rows: Tensor, is_padding: Tensor, out: Tensor, dout: Tensor
    ) -> tuple[Tensor, Tensor]:
        masked = ops.where(is_padding.unsqueeze(-1), ops.zeros_like(dout), dout)
        return masked, ops.zeros_like(is_padding)


class _DivideGradient(nn.Cell):
    def construct(self, rows: Tensor, counts: Tensor) -> Tensor:
        return rows

    def bprop(
        self, rows: Tensor, counts: Tensor, out: Tensor, dout: Tensor
    ) -> tuple[Tensor, Tensor]:
        return (dout / counts.unsqueeze(-1)).astype(dout.dtype), ops.zeros_like(counts)


_mask_gradient, _divide_gradient = _MaskGradient(), _DivideGradient()
