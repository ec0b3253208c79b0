"""The Kullback-Leibler divergence."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor
from paddle import distribution as native

from .._support.distributions import batched_product, broadcast, sum_of_last
from ._continuous import Gamma, LogNormal, Normal, Uniform
from ._discrete import Bernoulli, Categorical, Geometric
from ._multivariate import MultivariateNormal


def kl_divergence(p: Any, q: Any) -> Tensor:
    """Of this package's distributions, Paddle's, and those given to Paddle's `register_kl`."""
    ours_p, ours_q = _as_ours(p), _as_ours(q)
    for family, divergence in _DIVERGENCES.items():
        if isinstance(ours_p, family) and isinstance(ours_q, family):
            return divergence(ours_p, ours_q)
    return native.kl_divergence(p, q)


def _as_ours(distribution: Any) -> Any:
    if type(distribution) is native.MultivariateNormal:
        raise NotImplementedError(
            "Paddle's MultivariateNormal can give wrong gradients: use that of opdiff_fixes"
        )
    convert = _CONVERSIONS.get(type(distribution))
    return convert(distribution) if convert else distribution


def _of_normals(p: Any, q: Any) -> Tensor:
    ratio = (p.scale / q.scale).square()
    return 0.5 * (ratio + ((p.loc - q.loc) / q.scale).square() - 1 - ratio.log())


def _of_uniforms(p: Uniform, q: Uniform) -> Tensor:
    return _infinite_where((p.low < q.low) | (p.high > q.high), q.entropy() - p.entropy())


def _of_gammas(p: Gamma, q: Gamma) -> Tensor:
    a, b = p.concentration, q.concentration
    of_rates = b * (p.rate / q.rate).log() + a * (q.rate - p.rate) / p.rate
    return of_rates + b.lgamma() - a.lgamma() + (a - b) * a.digamma()


def _of_trials(p: Any, q: Any) -> Tensor:
    """For one trial."""
    log_sigmoid = paddle.nn.functional.log_sigmoid
    p_logits, q_logits = p.logits, q.logits
    success = _term(p.probs, log_sigmoid(p_logits), q.probs, log_sigmoid(q_logits))
    return success + _term(1 - p.probs, log_sigmoid(-p_logits), 1 - q.probs, log_sigmoid(-q_logits))


def _of_binomials(p: Any, q: Any) -> Tensor:
    if paddle.is_grad_enabled() and not (p.probs.stop_gradient and q.probs.stop_gradient):
        raise NotImplementedError("the backward pass of Paddle's Binomial ends the process")
    return native.kl_divergence(p, q)


def _of_categoricals(p: Categorical, q: Categorical) -> Tensor:
    return _term(p.probs, p.logits, q.probs, q.logits).sum(-1)


def _of_vectors(p: MultivariateNormal, q: MultivariateNormal) -> Tensor:
    spread = batched_product(q._whitening(), p._factor).square().sum([-2, -1])
    return 0.5 * spread - q.log_prob(p.loc) - p.entropy()


def _of_independents(p: Any, q: Any) -> Tensor:
    if p._reinterpreted_batch_rank != q._reinterpreted_batch_rank:
        raise NotImplementedError("the Independents must reinterpret equally many axes")
    return sum_of_last(kl_divergence(p._base, q._base), p._reinterpreted_batch_rank)


def _term(p: Tensor, log_p: Tensor, q: Tensor, log_q: Tensor) -> Tensor:
    """What one outcome adds: nothing if p rules it out, and infinity if only q does."""
    p, q, gap = broadcast(p, q, log_p - log_q)
    finite = paddle.where((p > 0) & gap.isfinite(), gap, paddle.zeros_like(gap))
    return _infinite_where((p > 0) & (q <= 0), p * finite)


def _infinite_where(condition: Tensor, x: Tensor) -> Tensor:
    return paddle.where(condition, paddle.full_like(x, math.inf), x)


_DIVERGENCES: dict[type, Callable[[Any, Any], Tensor]] = {
    Normal: _of_normals,
    LogNormal: _of_normals,
    Uniform: _of_uniforms,
    Gamma: _of_gammas,
    Bernoulli: _of_trials,
    Geometric: lambda p, q: _of_trials(p, q) / p.probs,
    Categorical: _of_categoricals,
    MultivariateNormal: _of_vectors,
    native.Binomial: _of_binomials,
    native.Independent: _of_independents,
}
_CONVERSIONS: dict[type, Callable[[Any], Any]] = {
    native.Normal: lambda d: Normal(d.loc, d.scale),
    native.LogNormal: lambda d: LogNormal(d.loc, d.scale),
    native.Uniform: lambda d: Uniform(d.low, d.high),
    native.Gamma: lambda d: Gamma(d.concentration, d.rate),
    native.Chi2: lambda d: Gamma(d.concentration, d.rate),
    native.Bernoulli: lambda d: Bernoulli(d.probs),
    native.Geometric: lambda d: Geometric(d.probs),
    native.Categorical: lambda d: Categorical(logits=d.logits),
}
