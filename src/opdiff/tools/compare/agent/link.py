"""The port's line to opdiff, which matches the models, judges, and gathers what is found."""

from __future__ import annotations

import math
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

import numpy as np

from .source import Site

_SURELY_ROUNDING = 8 * float(np.finfo("float32").eps)
_MASKED = -9e3
"""Below it a score is masked, whether by -1e4, -1e9 or -inf."""
_CHUNK = 1 << 20


class Error(NamedTuple):
    differs: bool
    size: float
    """The largest error, as a share of the scale. 1 where it has no number."""
    kind: str = "value"


SAME = Error(False, 0.0)


class Link:
    def __init__(self, descriptor: int) -> None:
        self._connection = Connection(descriptor)

    def ask(self, method: str, **arguments: Any) -> Any:
        self._connection.send((method, arguments))
        return self._connection.recv()

    def report(self, site: Site, module: str, phase: str, error: Error, **facts: Any) -> None:
        place = {"file": site.file, "line": site.line, "module": module, "phase": phase}
        self.ask("report", **place, kind=error.kind, size=error.size, **facts)

    def note(self, kind: str, site: Site, module: str = "") -> None:
        self.ask("note", kind=kind, file=site.file, line=site.line, module=module)

    def error(
        self, expected: Any, actual: Any, dtype: str, phase: str = "forward", scale: float = 0.0
    ) -> Error:
        """Only the worst element travels. `scale` is a magnitude to measure against, if larger."""
        if expected.shape != actual.shape:
            if expected.squeeze().shape != actual.squeeze().shape:
                return Error(True, 1.0, "shape")
            actual = actual.reshape(expected.shape)
        if expected.dtype.kind not in "fc":
            return SAME if np.array_equal(expected, actual) else Error(True, 1.0)
        summary = _summary(expected.reshape(-1), actual.reshape(-1))
        scale = max(scale, summary.pop("largest"))
        if summary["gap"] <= _SURELY_ROUNDING * scale:
            return Error(False, summary["gap"] / scale if summary["gap"] else 0.0)
        return Error(*self.ask("judge", **summary, dtype=dtype, phase=phase, scale=scale))


def _summary(expected: Any, actual: Any) -> dict[str, Any]:
    """In pieces, so that the memory needed does not grow with a tensor."""
    found: dict[str, Any] = {"gap": 0.0, "largest": 0.0, "worst": (0.0, 0.0)}
    sums = np.zeros(3)
    for start in range(0, expected.size, _CHUNK):
        ours, theirs = (side[start : start + _CHUNK] for side in (expected, actual))
        if ours.dtype.kind == "c":
            ours, theirs = (np.concatenate([side.real, side.imag]) for side in (ours, theirs))
        ours = ours.astype(np.result_type(ours, "float32"), copy=False)
        with np.errstate(all="ignore"):
            low, high = float(ours.min()), float(ours.max())
            if not _MASKED < low <= high < math.inf:
                alike = (ours == theirs) | (np.isnan(ours) & np.isnan(theirs))
                special = ~np.isfinite(ours) | (ours < _MASKED)
                alike = special & (alike | ((ours < _MASKED) & (theirs < _MASKED)))
                ours, theirs = np.where(alike, 0, ours), np.where(alike, 0, theirs)
                low, high = 0.0, float(abs(ours[np.isfinite(ours)]).max(initial=0))
            gaps = theirs - ours
            at = int(np.argmax(abs(gaps)))
            sums += [np.dot(gaps, ours), np.dot(ours, ours), np.dot(gaps, gaps)]
        gap = abs(float(gaps[at])) if np.isfinite(gaps[at]) else math.inf
        found["largest"] = max(found["largest"], -low, high)
        if gap > found["gap"]:
            found.update(gap=gap, worst=(float(ours[at]), float(theirs[at])))
    return {**found, "sums": sums.tolist()}
