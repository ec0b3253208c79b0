"""The softmax over clusters of classes. Paddle's own never trains its clusters."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import paddle
from paddle import Tensor, nn

from .._activations import log_softmax
from ._linear import Linear
from .functional._classification import cross_entropy


class _Result(NamedTuple):
    output: Tensor
    loss: Tensor


class AdaptiveLogSoftmaxWithLoss(nn.Layer):
    def __init__(
        self,
        in_features: int,
        n_classes: int,
        cutoffs: Sequence[int],
        div_value: float = 4.0,
        head_bias: bool = False,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        bounds = [*cutoffs, n_classes]
        if len(bounds) < 2 or bounds[0] <= 0 or bounds != sorted(set(bounds)):
            raise ValueError("cutoffs must increase, and lie between 1 and n_classes - 1")
        self.in_features = in_features
        self.n_classes = n_classes
        self.cutoffs = bounds
        self.div_value = div_value
        self.head_bias = head_bias
        self.shortlist_size = bounds[0]
        self.n_clusters = len(bounds) - 1
        self.head_size = self.shortlist_size + self.n_clusters
        self.head = Linear(in_features, self.head_size, head_bias, device, dtype)
        self.tail = nn.LayerList()
        for at in range(self.n_clusters):
            width = int(in_features // div_value ** (at + 1))
            narrowing = Linear(in_features, width, False, device, dtype)
            scoring = Linear(width, bounds[at + 1] - bounds[at], False, device, dtype)
            self.tail.append(nn.Sequential(narrowing, scoring))

    def forward(self, input_: Tensor, target_: Tensor) -> _Result:
        if target_.ndim > 1 or input_.ndim != target_.ndim + 1:
            raise ValueError("expected a row of features for each label")
        x, labels = input_.reshape([-1, input_.shape[-1]]), target_.reshape([-1])
        in_head, losses = labels, paddle.zeros_like(labels, x.dtype)
        for at, cluster in enumerate(self.tail):
            low, high = self.cutoffs[at], self.cutoffs[at + 1]
            # The last cluster takes what is out of range too, and refuses it.
            inside = labels >= low if high == self.n_classes else (labels >= low) & (labels < high)
            in_head = in_head.masked_fill(inside, self.shortlist_size + at)
            rows = inside.nonzero().flatten()
            if rows.shape[0] != 0:
                own = _losses(cluster(x.index_select(rows)), labels.index_select(rows) - low)
                losses = losses.index_add(rows, 0, own)
        losses = losses + _losses(self.head(x), in_head)
        return _Result(-losses.reshape(target_.shape), losses.mean())

    def log_prob(self, input: Tensor) -> Tensor:
        head = log_softmax(self.head(input), 1)
        parts = [head[:, : self.shortlist_size]]
        for at, cluster in enumerate(self.tail):
            parts.append(log_softmax(cluster(input), 1) + head[:, self.shortlist_size + at, None])
        return paddle.concat(parts, 1)

    def predict(self, input: Tensor) -> Tensor:
        return self.log_prob(input).argmax(1)


def _losses(logits: Tensor, labels: Tensor) -> Tensor:
    """No label is ignored here, not even -100."""
    return cross_entropy(logits, labels, ignore_index=1 - 2**31, reduction="none")
