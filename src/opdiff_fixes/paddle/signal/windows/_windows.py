"""Window functions. They are symmetric by default, where Paddle's `get_window` is periodic."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import paddle
from paddle import Tensor

from ..._support.promotion import default_float


def general_cosine(
    M: int,
    *,
    a: Sequence[float],
    sym: bool = True,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool = False,
) -> Tensor:
    if not a:
        raise ValueError("a needs at least one coefficient")

    def shape(n: Tensor, span: int) -> Tensor:
        phase = n * (2 * math.pi / span)
        return paddle.add_n([paddle.cos(phase * k) * (c * (-1) ** k) for k, c in enumerate(a)])

    return _window(shape, M, sym, dtype, device, requires_grad)


def general_hamming(
    M: int,
    *,
    alpha: float = 0.54,
    sym: bool = True,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool = False,
) -> Tensor:
    return general_cosine(
        M, a=(alpha, 1 - alpha), sym=sym, dtype=dtype, device=device, requires_grad=requires_grad
    )


def hamming(
    M: int, *, sym: bool = True, dtype: Any = None, device: Any = None, requires_grad: bool = False
) -> Tensor:
    return general_hamming(M, sym=sym, dtype=dtype, device=device, requires_grad=requires_grad)


def hann(
    M: int, *, sym: bool = True, dtype: Any = None, device: Any = None, requires_grad: bool = False
) -> Tensor:
    return general_hamming(
        M, alpha=0.5, sym=sym, dtype=dtype, device=device, requires_grad=requires_grad
    )


def blackman(
    M: int, *, sym: bool = True, dtype: Any = None, device: Any = None, requires_grad: bool = False
) -> Tensor:
    return general_cosine(
        M, a=(0.42, 0.5, 0.08), sym=sym, dtype=dtype, device=device, requires_grad=requires_grad
    )


def cosine(
    M: int, *, sym: bool = True, dtype: Any = None, device: Any = None, requires_grad: bool = False
) -> Tensor:
    def shape(n: Tensor, span: int) -> Tensor:
        return paddle.sin((n + 0.5) * (math.pi / (span + 1)))

    return _window(shape, M, sym, dtype, device, requires_grad)


def gaussian(
    M: int,
    *,
    std: float = 1.0,
    sym: bool = True,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool = False,
) -> Tensor:
    if std <= 0:
        raise ValueError(f"std must be positive, not {std}")

    def shape(n: Tensor, span: int) -> Tensor:
        return paddle.exp((n - span / 2).square() * (-0.5 / std**2))

    return _window(shape, M, sym, dtype, device, requires_grad)


def exponential(
    M: int,
    *,
    center: float | None = None,
    tau: float = 1.0,
    sym: bool = True,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool = False,
) -> Tensor:
    if tau <= 0:
        raise ValueError(f"tau must be positive, not {tau}")
    if sym and center is not None:
        raise ValueError("a symmetric window takes no center")

    def shape(n: Tensor, span: int) -> Tensor:
        return paddle.exp((n - (span / 2 if center is None else center)).abs() * (-1 / tau))

    return _window(shape, M, sym, dtype, device, requires_grad, center is None)


def _window(
    shape: Callable[[Tensor, int], Tensor],
    length: int,
    sym: bool,
    dtype: Any,
    device: Any,
    requires_grad: bool,
    centred: bool = True,
) -> Tensor:
    """`shape` gets the positions, and the distance between the window's ends."""
    if length < 0:
        raise ValueError(f"M must not be negative, but is {length}")
    n = paddle.arange(length, dtype=default_float() if dtype is None else dtype, device=device)
    if length == 0 or (length == 1 and centred):
        window = paddle.ones_like(n)
    else:
        window = shape(n, length - 1 if sym else length)
    window.stop_gradient = not requires_grad
    return window
