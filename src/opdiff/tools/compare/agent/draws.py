"""A random layer's output, which can only be compared by how it is distributed."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from .boundaries import paired
from .model import Tools

_SIGMAS = 6.5
"""One right layer in ten billion is that far off."""


def is_like_dropout(tools: Tools, record: dict[str, Any], result: Any) -> bool | None:
    """Whether it drops as much, and scales the rest alike. None if torch's is no dropout."""
    pairs = paired(tools.framework, result, record["outputs"])
    if not pairs or not record["inputs"] or not record["inputs"][0]["value"]:
        return None
    given, expected = (tools.read(side["value"]) for side in (record["inputs"][0], pairs[0][1]))
    actual = tools.framework.array(pairs[0][0])
    if not given.shape == expected.shape == actual.shape or not (live := given != 0).any():
        return None
    ours, theirs = ((side[live] / given[live]).astype("float64") for side in (expected, actual))
    factor = ours.max()
    if not factor or not np.allclose(ours[ours != 0], factor, rtol=0.02):
        return None
    # The factor is 1 / (1 - p), so it tells the rate even where the elements are few.
    if not np.allclose(theirs[theirs != 0], factor, rtol=0.02):
        return False
    kept = 1 / factor
    # A whole channel may be dropped at once, so only those count as draws.
    draws = math.prod(given.shape[:2]) if given.ndim > 2 else int(live.sum())
    spread = _SIGMAS * math.sqrt(kept * abs(1 - kept) / draws) + 8 / draws
    return bool(abs(np.mean(theirs != 0) - kept) <= spread)
