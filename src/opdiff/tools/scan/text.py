"""The result of `opdiff scan`, for a terminal."""

from collections import Counter
from collections.abc import Iterator

from opdiff.record.finding import GRAVEST_FIRST
from opdiff.report.phrases import printable
from opdiff.tools.scan.results import Alert, Answer, Gap, Place, Scan

_MOST_PLACES = 3


def as_text(scan: Scan) -> str:
    alerts: dict[Place, list[Alert]] = {}
    for alert in scan.findings:
        alerts.setdefault(alert.place, []).append(alert)
    answers = {answer.place: answer for answer in scan.answers}
    lines = [line for place, own in alerts.items() for line in _line(own, answers.get(place))]
    if respelt := [answer for answer in scan.answers if answer.place not in alerts]:
        lines += ["", "Only a name or an argument changes:"]
        lines += [f"  {answer.place}: {advice(answer)}" for answer in respelt]
    if imports := next((answer.imports for answer in scan.answers if answer.imports), ""):
        lines += ["", f"For the calls above: {imports}"]
    if scan.initial_weights:
        lines += ["", "When training from scratch, these start from other weights than torch's:"]
        lines += [f"  {note.file}: {', '.join(note.torch_apis)}" for note in scan.initial_weights]
    lines += ["", "Not known to be safe:"] * bool(scan.gaps)
    for gap in scan.gaps:
        more = len(gap.places) - _MOST_PLACES
        places = ", ".join(map(str, gap.places[:_MOST_PLACES])) + f" and {more} more" * (more > 0)
        lines += [f"  {gap_text(gap)}", f"      {places}"]
    lines += ["", "Not read:"] * bool(scan.unparsed)
    lines += [f"  {item.file}: {item.reason}" for item in scan.unparsed]
    blocks = ([_coverage(scan)], lines, _totals(scan) if scan.checked else ())
    texts = ("\n".join(map(printable, block)).strip("\n") for block in blocks)
    return "\n\n".join(filter(None, texts))


def _coverage(scan: Scan) -> str:
    if not scan.checked:
        return f"Nothing was checked: {why_unchecked(scan)}."
    files = f"{scan.files_read:,} of {scan.files:,} files"
    return f"Checked {scan.checked:,} of {scan.uses:,} uses of torch, and read {files} whole."


def why_unchecked(scan: Scan) -> str:
    if scan.uses:
        return f"none of the {scan.uses:,} uses of torch has a counterpart that opdiff has run"
    if not scan.files_read:
        return "no file could be read"
    return f"there is no use of torch in the {scan.files_read:,} files that were read"


def _line(alerts: list[Alert], answer: Answer | None) -> Iterator[str]:
    first, *others = alerts
    yield f"{first.place}: {headline(first)}"
    yield f"    {evidence(first)}"
    if first.why:
        yield f"    {first.why}"
    if others:
        yield f"    also {', '.join(f'{other.target_api} [{other.id}]' for other in others)}"
    if answer:
        yield f"    {advice(answer)}"


def advice(answer: Answer) -> str:
    if answer.takes_originals:
        return f"write {answer.write}, with the arguments of the torch call"
    if answer.write:
        return f"write {answer.write}"
    return f"no one call replaces it; see `opdiff explain {answer.torch_api}`"


def headline(alert: Alert) -> str:
    doubt = "; uncertain, if this is a tensor" * alert.uncertain
    pair = f"{alert.torch_api} -> {alert.target_api}"
    return f"{alert.severity} ({alert.chance}{doubt}): {pair} [{alert.id}]"


def evidence(alert: Alert) -> str:
    return f"{alert.kind}: {alert.when}. For example, {alert.summary}"


def gap_text(gap: Gap) -> str:
    return f"{gap.lack}: {gap.torch_api}{' (uncertain)' * gap.uncertain}: {gap.reason}"


def _totals(scan: Scan) -> Iterator[str]:
    counts = Counter(alert.severity for alert in scan.findings)
    yield (
        f"For {scan.target} {scan.version} on {scan.device}: "
        + ", ".join(f"{counts[severity]:,} {severity}" for severity in GRAVEST_FIRST)
        + f", {scan.ignored} ignored" * bool(scan.ignored)
    )
    for version, apis in scan.other_baselines.items():
        yield f"That baseline lacks {len(apis):,} of the APIs, which were judged on {version}."
    if scan.hidden:
        yield f"{scan.hidden:,} more need rare input, or are errors on some data; --all lists them."
