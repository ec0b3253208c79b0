"""Layers that compare vectors."""

from __future__ import annotations

from collections.abc import Callable

import paddle
from paddle import Tensor, nn

from ..._shared.losses import reduction_of
from .._support.losses import reduced
from .functional._distances import cosine_similarity


class CosineSimilarity(nn.Layer):
    def __init__(self, dim: int = 1, eps: float = 1e-8) -> None:
        super().__init__()
        self.dim = dim
        self.eps = eps

    def forward(self, x1: Tensor, x2: Tensor) -> Tensor:
        return cosine_similarity(x1, x2, self.dim, self.eps)


class TripletMarginWithDistanceLoss(nn.Layer):
    """Paddle's own ignores `distance_function`."""

    def __init__(
        self,
        *,
        distance_function: Callable[[Tensor, Tensor], Tensor] | None = None,
        margin: float = 1.0,
        swap: bool = False,
        reduction: str = "mean",
    ) -> None:
        super().__init__()
        if margin <= 0:
            raise ValueError(f"margin must be greater than 0, not {margin}")
        self.distance_function = distance_function or nn.PairwiseDistance()
        self.margin = margin
        self.swap = swap
        self.reduction = reduction_of(None, None, reduction)

    def forward(self, anchor: Tensor, positive: Tensor, negative: Tensor) -> Tensor:
        near = self.distance_function(anchor, positive)
        far = self.distance_function(anchor, negative)
        if self.swap:
            far = paddle.minimum(far, self.distance_function(positive, negative))
        excess = self.margin + near - far
        losses = paddle.where(excess < 0, paddle.zeros_like(excess), excess)
        return reduced(losses, self.reduction, losses.dtype)
