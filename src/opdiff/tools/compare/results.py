"""What a comparison finds. Its JSON is these types."""

from typing import Literal

from msgspec import Struct

from opdiff.language.text import Text

Phase = Literal["weights", "mode", "forward", "buffers", "loss", "backward", "clipping", "update"]


class Difference(Struct, kw_only=True):
    """All that one line of the port gets wrong in one phase."""

    file: str
    line: int
    module: str
    """torch's path of the first module in which it showed. Empty for the model itself."""
    phase: Phase
    summary: str
    finding: str | None = None
    """The id of a known finding that fits the call."""
    size: float
    """The largest error, as a share of the largest element; 1 where it has no number."""
    modules: list[str]
    source: str = ""
    """The line, without its literals."""
    why: str = ""
    fix: str = ""
    said: Text
    """`summary` as data."""


class Note(Struct):
    kind: str
    text: str
    said: Text


class Comparison(Struct, kw_only=True):
    format: int = 1
    target: str
    version: str = ""
    reference: str
    status: int = 0
    """The exit status."""
    differences: list[Difference] = []
    obstacles: list[Note] = []
    """What kept the port from being compared whole."""
    notes: list[Note] = []
    compared: dict[str, int] = {}
    """Passes, modules, losses, gradients and updates."""
    errors: dict[str, float] = {}
    """By module, in the order in which they return: the largest error of its own code."""
