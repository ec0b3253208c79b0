"""Writes a traced finding so that the script's values are in `inputs/` and nowhere else."""

import hashlib
import io
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from opdiff.catalogue.model import Pair
from opdiff.files import write_atomically
from opdiff.language.text import Text, text, verbatim
from opdiff.language.translator import english
from opdiff.oracle.verdict import Aspect, Difference, Verdict
from opdiff.record.finding import Finding
from opdiff.record.inputs import INPUTS_FOLDER
from opdiff.record.masking import masked
from opdiff.search import printing
from opdiff.search.describe import write_finding
from opdiff.search.divergence import Divergence
from opdiff.search.trials import Trials
from opdiff.workers.outcomes import Returned

_NAME_NO_VALUE = (Aspect.STRUCTURE, Aspect.FORM, Aspect.SHAPE, Aspect.DTYPE, Aspect.MUTATION)
_OF_ELEMENTS = (Aspect.VALUE, Aspect.ACCURACY, Aspect.NONFINITE)
_LOADER = """\
# The reproducer holds the script's data. Run this in the trace's output folder.
import runpy

runpy.run_path({!r}, run_name="__main__")
"""


class PrivateFiles:
    """Gathers them in `folder`, until the trace is written."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._names: dict[str, tuple[str, str]] = {}

    def finding(
        self, pair: Pair, trials: Trials, divergence: Divergence, verdict: Verdict
    ) -> Finding:
        aspect, call = divergence.aspect, divergence.witness.call
        difference = verdict.differences[aspect]
        difference = replace(difference, summary=_summary(aspect, difference, verdict))
        programs = trials.programs(divergence.witness, None)
        arrays: dict[str, Any] = {n: data for p in programs for n, data in p.arrays.items()}
        content = io.BytesIO()
        np.savez(content, **arrays)
        data = self._store(content.getvalue(), "npz")
        public = replace(verdict, differences={aspect: difference})
        whole = write_finding(pair, trials, divergence, public, f"{INPUTS_FOLDER}/{data}")
        script = self._store(whole.reproducer.encode(), "py")
        loader = _LOADER.format(f"{INPUTS_FOLDER}/{script}")
        self._names[loader] = data, script
        code = masked(trials.side.call_text(call))
        return msgspec.structs.replace(
            whole,
            call=printing.call_text(call, code, with_values=False),
            expected=printing.outcome_text(verdict.expected, with_values=False),
            actual=printing.outcome_text(verdict.actual, with_values=False),
            reproducer=loader,
            new=False,
        )

    def names_for(self, findings: list[Finding]) -> set[str]:
        return {name for finding in findings for name in self._names[finding.reproducer]}

    def _store(self, content: bytes, suffix: str) -> str:
        name = f"{hashlib.sha256(content).hexdigest()[:16]}.{suffix}"
        if not (self.folder / name).exists():
            write_atomically(self.folder / name, content)
        return name


def _summary(aspect: Aspect, difference: Difference, verdict: Verdict) -> Text:
    aspect = difference.like or aspect
    if aspect in _NAME_NO_VALUE:
        return difference.summary
    ours, theirs = (
        side.output.at(difference.path) if isinstance(side, Returned) else None
        for side in (verdict.expected, verdict.actual)
    )
    expected, actual = (None if side is None else side.data for side in (ours, theirs))
    if aspect not in _OF_ELEMENTS or expected is None or actual is None:
        return verbatim(masked(english(difference.summary)))
    expected, actual = expected.astype(complex), actual.astype(complex)
    finite = np.isfinite(expected) & np.isfinite(actual)
    if aspect is Aspect.NONFINITE:
        alike = (expected == actual) | (np.isnan(expected) & np.isnan(actual))
        count = (~finite & ~alike).sum()
        return text("NaN or infinity differs in {n} of {m} elements", n=count, m=finite.size)
    gap = abs(actual[finite] - expected[finite]).max()
    scale = max(abs(side[finite]).max() for side in (expected, actual))
    template = "off by up to {raw}, or {name}% of the largest element"
    return text(template, raw=f"{gap:.2g}", name=f"{100 * gap / scale:.3g}")
