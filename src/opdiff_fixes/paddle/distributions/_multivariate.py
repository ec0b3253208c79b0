"""The normal distribution of a vector."""

from __future__ import annotations

import math
from collections.abc import Sequence

import paddle
from paddle import Tensor

from .._support.distributions import Base, batched_product, check_one_given, common_shape, expanded


class MultivariateNormal(Base):
    """Paddle's own gives a precision matrix a wrong gradient."""

    has_rsample = True

    def __init__(
        self,
        loc: Tensor,
        covariance_matrix: Tensor | None = None,
        precision_matrix: Tensor | None = None,
        scale_tril: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        check_one_given(
            covariance_matrix=covariance_matrix,
            precision_matrix=precision_matrix,
            scale_tril=scale_tril,
        )
        if precision_matrix is not None:
            covariance_matrix = paddle.linalg.inv(precision_matrix)
        self._factor = (
            paddle.linalg.cholesky(covariance_matrix) if scale_tril is None else scale_tril
        )
        batch_shape = common_shape(loc.shape[:-1], self._factor.shape[:-2])
        self.loc = expanded(loc, [*batch_shape, loc.shape[-1]])
        super().__init__(batch_shape, loc.shape[-1:])

    @property
    def scale_tril(self) -> Tensor:
        return self._for_each(self._factor)

    @property
    def covariance_matrix(self) -> Tensor:
        return self._for_each(paddle.matmul(self._factor, self._factor, transpose_y=True))

    @property
    def precision_matrix(self) -> Tensor:
        whitening = self._whitening()
        return self._for_each(paddle.matmul(whitening, whitening, transpose_x=True))

    @property
    def mean(self) -> Tensor:
        return self.loc

    @property
    def mode(self) -> Tensor:
        return self.loc

    @property
    def variance(self) -> Tensor:
        return expanded(self._factor.square().sum(-1), self.loc.shape)

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        noise = paddle.randn(self._extend_shape(sample_shape), self.loc.dtype)
        return self.loc + _applied(self._factor, noise)

    def log_prob(self, value: Tensor) -> Tensor:
        white = _applied(self._whitening(), value - self.loc)
        return -0.5 * white.square().sum(-1) - self._log_volume()

    def entropy(self) -> Tensor:
        return expanded(self._log_volume() + self.event_shape[0] / 2, self.batch_shape)

    def _for_each(self, matrix: Tensor) -> Tensor:
        return expanded(matrix, [*self.batch_shape, *matrix.shape[-2:]])

    def _whitening(self) -> Tensor:
        # The gradient of `triangular_solve` is garbage if the right side is constant.
        return paddle.linalg.inv(self._factor.tril())

    def _log_volume(self) -> Tensor:
        """The logarithm of what the density is divided by."""
        half_log_determinant = self._factor.diagonal(0, -2, -1).log().sum(-1)
        return half_log_determinant + self.event_shape[0] * math.log(math.tau) / 2


def _applied(matrix: Tensor, vectors: Tensor) -> Tensor:
    return batched_product(matrix, vectors.unsqueeze(-1)).squeeze(-1)
