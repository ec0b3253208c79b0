"""What a scan finds. Its JSON is these types."""

from typing import Literal

from msgspec import Struct

from opdiff.record.finding import Kind, Severity
from opdiff.tools.scan.sources import Unparsed

Lack = Literal["no counterpart", "no kernel", "no case"]


class Place(Struct, frozen=True):
    file: str
    line: int
    column: int
    cell: int | None = None
    """In a notebook, from 1. The line is then the cell's."""
    end_column: int = 0
    line_hash: str = ""
    """Of the line's text, so that it is known again when it has moved."""

    def __str__(self) -> str:
        return f"{self.file}{f':cell {self.cell}' * bool(self.cell)}:{self.line}"


class Alert(Struct, kw_only=True):
    file: str
    line: int
    column: int
    cell: int | None
    end_column: int
    line_hash: str
    torch_api: str
    target_api: str
    id: str
    kind: Kind
    severity: Severity
    when: str
    summary: str
    why: str
    """One sentence, where the cause is known."""
    chance: str
    uncertain: bool
    """A method, matched by its name alone."""
    fix: str | None
    instead: list[str]
    """Other counterparts, which have no warning for this call."""

    @property
    def place(self) -> Place:
        return Place(self.file, self.line, self.column, self.cell, self.end_column, self.line_hash)


class Answer(Struct, kw_only=True):
    """The one thing to do about a call."""

    place: Place
    torch_api: str
    because: Literal["findings", "spelling"]
    """`spelling` where only a name or an argument changes."""
    write: str
    """The call with its own arguments. Empty where `opdiff explain` must say."""
    imports: str
    takes_originals: bool
    """`write` is only a name, to be given the arguments of the torch call that was ported."""
    uncertain: bool


class InitialWeights(Struct):
    """The layers of one file that start from other weights than torch's."""

    file: str
    torch_apis: list[str]


class Gap(Struct):
    torch_api: str
    lack: Lack
    reason: str
    uncertain: bool
    places: list[Place]


class Scan(Struct, kw_only=True):
    target: str
    version: str
    device: str
    files: int
    files_read: int
    """Those that parsed whole."""
    uses: int = 0
    checked: int = 0
    """The uses that have a counterpart which ran."""
    other_baselines: dict[str, list[str]] = {}
    """By title: the APIs that were judged on it, since the newest lacks them."""
    findings: list[Alert] = []
    answers: list[Answer] = []
    initial_weights: list[InitialWeights] = []
    gaps: list[Gap] = []
    unparsed: list[Unparsed] = []
    hidden: int = 0
    """Those that need rare input."""
    ignored: int = 0
