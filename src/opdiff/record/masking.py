"""Takes a user's values out of text that a trace keeps: code, and the frameworks' errors."""

import re

from opdiff.record.model import Results

_NUMBER = r"(?<![\w.])[-+]?(?:\d[\w.]*|\.\d\w*)(?:(?<=[eE])[-+]\d+j?)?"
_NUMBERS = re.compile(rf"{_NUMBER}(?:[\s,]+{_NUMBER})*|\b(?:True|False)(?:[\s,]+(?:True|False))+")
_ROWS = re.compile(r"(\[+…\]+)(?:[\s,]*\[+…\]+)+")
_TEXTS = re.compile(r"""(?P<quote>['"])(?:\\.|(?!(?P=quote)).)*(?P=quote)?|#.*""")


def masked(text: str) -> str:
    """`f(x, [1.5, 2], 3)` is `f(x, […], …)`. The digits of a name, such as int64, stay."""
    return _ROWS.sub(r"\1", _NUMBERS.sub("…", text))


def masked_source(line: str) -> str:
    """A script's strings and comments may be data too."""
    return masked(_TEXTS.sub(lambda found: '"…"' if found["quote"] else "", line)).rstrip()


def mask_trace(results: Results) -> None:
    """For a trace that was stored with its values, before it goes into a page."""
    if not results.trace or not results.trace.holds_values:
        return
    for line in results.trace.lines:
        line.source = masked_source(line.source)
        line.not_replayed = [masked(reason) for reason in line.not_replayed]
        for outcome in line.outcomes:
            outcome.reason = masked(outcome.reason)
    for pair in results.pairs:
        pair.call, pair.reason = masked(pair.call), masked(pair.reason)
        for finding in pair.findings:
            if finding.kind not in ("shape", "dtype", "structure"):
                finding.summary = masked(finding.summary)
                finding.place, finding.difference = None, None
            finding.call = finding.expected = finding.actual = finding.reproducer = ""
