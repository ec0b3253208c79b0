"""A comparison, for a terminal and for the page."""

from collections.abc import Iterator
from typing import Any

from opdiff.language.text import Text, text
from opdiff.language.translator import english
from opdiff.record.measurement import FRAMEWORKS
from opdiff.report.page.texts import worded
from opdiff.report.phrases import printable
from opdiff.tools.compare import judging
from opdiff.tools.compare.results import Comparison, Difference
from opdiff.tools.compare.wording import COMPARED, OWN_SLIP, ROUNDING


def as_text(comparison: Comparison) -> str:
    blocks = [
        [english(_verdict(comparison))],
        *(list(_difference(difference)) for difference in comparison.differences),
        [note.text for note in comparison.obstacles],
        [english(said) for said in _facts(comparison)],
    ]
    return "\n\n".join("\n".join(map(printable, block)) for block in blocks if block)


def for_page(comparison: Comparison) -> dict[str, Any]:
    wrong = {module for d in comparison.differences if d.phase == "forward" for module in d.modules}
    return {
        "status": comparison.status,
        "verdict": worded(_verdict(comparison)),
        "differences": [
            {
                "place": f"{d.file}:{d.line}",
                "modules": d.modules,
                "source": d.source,
                "summary": worded(d.said),
                "finding": d.finding,
                "why": worded(d.why or OWN_SLIP),
                "fix": d.fix,
            }
            for d in comparison.differences
        ],
        "obstacles": [worded(note.said) for note in comparison.obstacles],
        "facts": [worded(said) for said in _facts(comparison)],
        "errors": [(path, size, path in wrong) for path, size in comparison.errors.items()],
        "rounding": judging.ROUNDING,
    }


def _verdict(comparison: Comparison) -> Text:
    name = f"{FRAMEWORKS[comparison.target]} {comparison.version}".strip()
    lines = len({(difference.file, difference.line) for difference in comparison.differences})
    return (
        text("The port matches torch on {name}.", name=name),
        text("The port differs from torch on {name}. Lines to mend: {n}.", name=name, n=lines),
        text("The port could not be compared whole on {name}.", name=name),
    )[comparison.status]


def _difference(difference: Difference) -> Iterator[str]:
    more = len(difference.modules) - 1
    where = difference.module + (f" and {more} more" if more else "")
    yield f"{difference.file}:{difference.line}: {difference.phase}" + (
        f" in {where}" if where else ""
    )
    yield from (f"    {difference.source}", f"    {difference.summary}")
    if difference.finding:
        yield f"    A known finding fits this call [{difference.finding}]: {difference.why}"
        yield from (f"        {line}" for line in difference.fix.splitlines())
    else:
        yield f"    {OWN_SLIP}"


def _facts(comparison: Comparison) -> Iterator[Text]:
    kinds = ("modules", "passes", "losses", "gradients", "updates")
    counts = {kind: comparison.compared.get(kind, 0) for kind in kinds}
    yield text(COMPARED, **counts)
    wrong = {module for difference in comparison.differences for module in difference.modules}
    sound = [
        s for path, s in comparison.errors.items() if path not in wrong and s <= judging.ROUNDING
    ]
    if sound:
        yield text(ROUNDING, a=f"{judging.ROUNDING:.1e}", b=f"{max(sound):.1e}")
    yield from (note.said for note in comparison.notes)
