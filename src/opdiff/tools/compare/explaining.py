"""Gives a difference the known finding that fits the port's call on its line."""

import linecache
from collections.abc import Sequence
from pathlib import Path

from opdiff.answers.existence import tensor_members
from opdiff.answers.stored import known_pairs, stored_files
from opdiff.record.masking import masked_source
from opdiff.tools.compare.results import Comparison, Difference
from opdiff.tools.scan.cases import Cases
from opdiff.tools.scan.ported import originals
from opdiff.tools.scan.results import Alert, Answer, Scan
from opdiff.tools.scan.scanner import Scanner, read_code
from opdiff.tools.scan.uses import Vocabulary
from opdiff.tools.trace.ledger import shown
from opdiff.versions import version_key

_VALUES = ("value", "nonfinite", "shape", "structure", "distribution")
_KINDS = {
    "weights": ("state",),
    "mode": (),
    "buffers": ("state",),
    "backward": ("gradient",),
}
"""The kinds of finding that may explain a phase, where those are not `_VALUES`."""


def explain(comparison: Comparison, baselines: Path) -> None:
    if not comparison.differences:
        return
    scan = _scan(comparison, baselines)
    for difference in comparison.differences:
        if alert := next(iter(_fitting(difference, scan.findings)), None):
            difference.finding, difference.why = alert.id, alert.why or alert.when
            answer = next((a for a in scan.answers if a.place == alert.place and a.write), None)
            difference.fix = _code(answer) if answer else alert.fix or ""
        difference.source = linecache.getline(difference.file, difference.line).strip()
        difference.file = shown(difference.file)


def without_literals(comparison: Comparison) -> None:
    for difference in comparison.differences:
        difference.source = masked_source(difference.source)
        difference.fix = "\n".join(map(masked_source, difference.fix.splitlines()))


def _code(answer: Answer) -> str:
    arguments = "(<the arguments of the torch call>)" if answer.takes_originals else ""
    return f"{answer.imports}\n{answer.write}{arguments}"


def _scan(comparison: Comparison, baselines: Path) -> Scan:
    target, stored = comparison.target, stored_files(baselines, [comparison.target])
    own = version_key(comparison.version)
    stored = [file for file in stored if version_key(file.identity.version) <= own] or stored[:1]
    vocabulary = Vocabulary((), tensor_members(), target, originals(known_pairs(stored), target))
    files = dict.fromkeys(Path(difference.file) for difference in comparison.differences)
    return Scanner(read_code(list(files), vocabulary), stored, Cases(), False).scan()


def _fitting(difference: Difference, alerts: Sequence[Alert]) -> list[Alert]:
    kinds = _KINDS.get(difference.phase, _VALUES)
    here = (a for a in alerts if (Path(a.file), a.line) == (Path(difference.file), difference.line))
    return sorted(
        (a for a in here if a.kind in kinds), key=lambda a: (a.chance != "certain", not a.why)
    )
