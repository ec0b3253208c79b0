"""Linear layers and the embedding table."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor
from paddle.base.framework import EagerParamBase
from paddle.compat import nn as compat

from ..._shared.embedding import check_table, padding_row
from .._support import parameters
from .functional._linear import embedding


class Identity(paddle.nn.Identity):
    """Paddle's own is right."""


class Linear(compat.Linear):
    """`weight` is [out, in]. That of `paddle.nn.Linear` is its transpose."""

    def reset_parameters(self) -> None:
        # Paddle takes the fan-in from the wrong axis.
        bound = self.in_features**-0.5 if self.in_features else 0.0
        for weight in (self.weight, self.bias):
            if weight is not None:
                paddle.nn.initializer.Uniform(-bound, bound)(weight)


class Embedding(paddle.nn.Embedding):
    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        padding_idx: int | None = None,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        sparse: bool = False,
        _weight: Tensor | None = None,
        _freeze: bool = False,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        padding = padding_row(padding_idx, num_embeddings)
        if _weight is None:
            weight = parameters.normal((num_embeddings, embedding_dim), dtype, device)
        else:
            check_table(_weight.shape, num_embeddings, embedding_dim)
            weight = EagerParamBase.from_tensor(_weight)
        # Paddle zeroes the padding row, which torch does only in a new table.
        zeroed = padding if _weight is None else None
        super().__init__(num_embeddings, embedding_dim, zeroed, _weight=weight, _freeze=_freeze)
        self.num_embeddings, self.embedding_dim = num_embeddings, embedding_dim
        self.padding_idx, self.max_norm, self.norm_type = padding, max_norm, norm_type
        self.scale_grad_by_freq, self.sparse = scale_grad_by_freq, sparse

    @classmethod
    def from_pretrained(
        cls,
        embeddings: Tensor,
        freeze: bool = True,
        padding_idx: int | None = None,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        sparse: bool = False,
    ) -> Embedding:
        rows, width = embeddings.shape
        options = (padding_idx, max_norm, norm_type, scale_grad_by_freq, sparse)
        return cls(rows, width, *options, embeddings, freeze)

    def forward(self, input: Tensor) -> Tensor:
        options = (self.max_norm, self.norm_type, self.scale_grad_by_freq, self.sparse)
        return embedding(input, self.weight, self.padding_idx, *options)

    def extra_repr(self) -> str:
        return f"{self.num_embeddings}, {self.embedding_dim}, padding_idx={self.padding_idx}"
