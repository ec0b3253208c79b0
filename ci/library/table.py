"""What the modules in calls/ declare: each entry that real models call, and its native call."""

from dataclasses import dataclass, field

SIZES = {
    "small": {"B": 2, "T": 8, "H": 16, "V": 50, "C": 4, "S": 8},
    "real": {"B": 4, "T": 128, "H": 768, "V": 32000, "C": 64, "S": 56},
}
"""Batch, tokens, hidden width, vocabulary, channels, and an image's side."""
INPUTS = {
    "x": "floats(B, T, 4 * H)",
    "y": "floats(B, T, 4 * H)",
    "hidden": "floats(B, T, H)",
    "mask": "integers(2, B, T, 4 * H) > 0",
    "ids": "integers(V, B, T)",
    "logits": "floats(B * T, V)",
    "labels": "integers(V, B * T)",
    "images": "floats(B, C, S, S)",
}
"""A call may use these. `floats` lie between 0.1 and 1.1, and are differentiated."""


@dataclass(frozen=True)
class Timed:
    entry: str
    ours: str
    native: dict[str, str]
    setup: str
    inputs: dict[str, str]
    backward: bool
    reasons: dict[str, str] = field(default_factory=dict)


TIMED: list[Timed] = []
UNTIMED: dict[str, str] = {}


def timed(
    entry: str,
    arguments: str,
    *,
    paddle: str = "",
    mindspore: str = "",
    setup: str = "",
    backward: bool = True,
    why_paddle: str = "",
    why_mindspore: str = "",
    **inputs: str,
) -> None:
    """`arguments` follow the entry's name, such as `(x, 1)`, or `(H, H)(hidden)` for a layer.

    A native call that starts with a dot is the target's, under that path. A layer is built once,
    and so is what `setup` assigns. `why_...` excuses a ratio above 2.
    """
    given = {"paddle": paddle, "mindspore": mindspore}
    native = {t: t + call if call.startswith(".") else call for t, call in given.items() if call}
    ours = arguments if "fixes." in arguments else f"fixes.{entry}{arguments}"
    reasons = {"paddle": why_paddle, "mindspore": why_mindspore}
    TIMED.append(Timed(entry, ours, native, setup, INPUTS | inputs, backward, reasons))


def untimed(entries: str, reason: str) -> None:
    """For what computes nothing on a tensor, or has no native call to be set against."""
    UNTIMED.update(dict.fromkeys(entries.split(), reason))
