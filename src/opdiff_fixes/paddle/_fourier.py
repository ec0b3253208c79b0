"""The inverse short-time Fourier transform."""

from __future__ import annotations

import paddle
from paddle import Tensor


def istft(
    input: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor | None = None,
    center: bool = True,
    normalized: bool = False,
    onesided: bool | None = None,
    length: int | None = None,
    return_complex: bool = False,
) -> Tensor:
    if onesided is None:
        onesided = input.shape[-2] != n_fft
    # Paddle's real transform gives only even lengths, so an odd one takes the whole spectrum.
    mirrored = n_fft % 2 == 1 and not return_complex
    if mirrored:
        half = input if onesided else input[..., : n_fft // 2 + 1, :]
        input, onesided = paddle.concat([half, half[..., 1:, :].flip(-2).conj()], -2), False
    signal = paddle.signal.istft(
        input,
        n_fft,
        hop_length,
        win_length,
        window,
        center,
        normalized,
        onesided,
        length,
        return_complex or mirrored,
    )
    signal = signal.real() if mirrored else signal
    if length is not None and signal.shape[-1] < length:
        silence = paddle.zeros([*signal.shape[:-1], length - signal.shape[-1]], signal.dtype)
        signal = paddle.concat([signal, silence], -1)
    return signal
