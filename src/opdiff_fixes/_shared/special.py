"""Special functions where both targets' kernels fall short.

`ops` is the namespace with the target's functions: `paddle` or `mindspore.ops`. A branch that is
not taken gets harmless operands, so that no NaN reaches the gradient.
"""

from __future__ import annotations

import math
from typing import Any

_EULER, _ZETA_2, _ZETA_3, _ZETA_4 = 0.5772156649, 1.6449340668, 1.2020569032, 1.0823232337


def sinc(ops: Any, x: Any) -> Any:
    """The quotient's gradient cancels near 0, so there it is the Taylor series."""
    angle = x * ops.full_like(x, math.pi)
    one = ops.ones_like(x)
    is_near = ops.abs(angle) < 0.3
    near, far = ops.where(is_near, angle, one), ops.where(is_near, one, angle)
    square, series = near * near, one
    for divisor in (110, 72, 42, 20, 6):
        series = 1 - square * series / divisor
    return ops.where(is_near, series, ops.sin(far) / far)


def gamma_operands(ops: Any, a: Any, x: Any) -> tuple[Any, Any, Any]:
    """Where both are positive and finite, and each broadcast with 1 in the other places."""
    is_regular = (a > 0) & (x > 0) & ops.isfinite(a) & ops.isfinite(x)
    one = is_regular.astype(a.dtype) * 0 + 1
    return is_regular, ops.where(is_regular, a, one), ops.where(is_regular, x, one)


def gamma_limit(ops: Any, a: Any, x: Any) -> Any:
    """The regularised lower incomplete gamma function, where an operand is 0 or infinite."""
    limit = (x > a).astype(a.dtype)
    is_defined = (a >= 0) & (x >= 0) & ((a < x) | (a > x))
    return ops.where(is_defined, limit, ops.full_like(limit, math.nan))


def small_lower_gamma(ops: Any, a: Any, x: Any, lower: Any) -> Any:
    """Mends `lower` where it is too small to have been found as 1 less the upper function."""
    one = ops.ones_like(x)
    is_small = lower < 0.02
    a, x = ops.where(is_small, a, one), ops.where(is_small, x, one)
    terms = ops.cumprod(x.unsqueeze(-1) / (a.unsqueeze(-1) + _counting(ops, 64, x)), -1)
    series = (1 + terms.sum(-1)) * ops.exp(a * ops.log(x) - x - ops.lgamma(a + 1))
    return ops.where(is_small & (terms[..., -1] < 1e-7), series, lower)


def small_upper_gamma(ops: Any, a: Any, x: Any, upper: Any) -> Any:
    """Mends a float32 `upper` where a small `a` makes the kernels' 1 less the lower one cancel."""
    one = ops.ones_like(x)
    is_small = (a < 0.02) & (x <= 1)
    a, x = ops.where(is_small, a, one * 0.01), ops.where(is_small, x, one)
    log_factorial = a * (-_EULER + a * (_ZETA_2 / 2 + a * (-_ZETA_3 / 3 + a * _ZETA_4 / 4)))
    power = a * ops.log(x) - log_factorial
    # MindSpore's expm1 is exp less 1.
    taylor = power * (1 + power / 2 * (1 + power / 3 * (1 + power / 4 * (1 + power / 5))))
    excess = ops.where(ops.abs(power) < 0.1, taylor, ops.exp(power) - 1)
    steps = _counting(ops, 11, x)
    terms = ops.cumprod(-x.unsqueeze(-1) / steps, -1) / (a.unsqueeze(-1) + steps)
    return ops.where(is_small, -excess - (1 + excess) * a * terms.sum(-1), upper)


def _counting(ops: Any, last: int, like: Any) -> Any:
    return ops.arange(1, last + 1).astype(like.dtype)
