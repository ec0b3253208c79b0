"""Padding. It avoids `ops.pad`, whose kernel can keep the amounts of an earlier call."""

from __future__ import annotations

from collections.abc import Sequence

from mindspore import Tensor, ops

from ...._shared.padding import check_amounts, kept, sources


def pad(
    input: Tensor, pad: Sequence[int], mode: str = "constant", value: float | None = None
) -> Tensor:
    check_amounts(input.ndim, pad, mode, value)
    x, is_new = input, False
    for at in range(len(pad) // 2):
        axis, before, after = input.ndim - 1 - at, int(pad[2 * at]), int(pad[2 * at + 1])
        if before == 0 and after == 0:
            continue
        if mode == "constant":
            x = _filled(x, axis, before, after, 0 if value is None else value)
            is_new = is_new or before > 0 or after > 0
        else:
            x, is_new = ops.gather(x, _sources(x.shape[axis], before, after, mode), axis), True
    return x if is_new else ops.deepcopy(x)


def _filled(x: Tensor, axis: int, before: int, after: int, value: float) -> Tensor:
    if before < 0 or after < 0:
        start, stop = kept(x.shape[axis], before, after)
        x = x[(slice(None),) * axis + (slice(start, stop),)]
    parts = [x]
    if before > 0:
        parts = [_block(x, axis, before, value), x]
    if after > 0:
        parts.append(_block(x, axis, after, value))
    return ops.cat(parts, axis) if len(parts) > 1 else x


def _block(x: Tensor, axis: int, length: int, value: float) -> Tensor:
    shape = x.shape[:axis] + (length,) + x.shape[axis + 1 :]  # noqa: RUF005
    return ops.full(shape, value, dtype=x.dtype)


@ops.constexpr(reuse_result=False)
def _sources(n: int, before: int, after: int, mode: str) -> Tensor:
    return Tensor(sources(n, before, after, mode))
