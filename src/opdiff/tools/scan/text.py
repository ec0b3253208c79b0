"""The result of `opdiff scan`, for a terminal."""

from collections import Counter
from collections.abc import Iterator

from opdiff.record.finding import GRAVEST_FIRST
from opdiff.report.phrases import printable
from opdiff.tools.scan.scanner import Alert, Gap, Scan

_MOST_PLACES = 3


def as_text(scan: Scan) -> str:
    # Counterparts that fail alike, such as two spellings of one class, make one entry.
    alike: dict[object, list[Alert]] = {}
    for alert in scan.findings:
        alike.setdefault((alert.place, alert.kind, alert.when, alert.summary), []).append(alert)
    fixes = (first.fix for first, *_ in alike.values())
    long = dict.fromkeys(fix for fix in fixes if fix and "\n" in fix)
    numbers = {fix: number for number, fix in enumerate(long, 1)}
    lines = [line for first, *others in alike.values() for line in _alert(first, others, numbers)]
    for fix, number in numbers.items():
        lines += ["", f"Fix {number}, over torch's parameter names:"]
        lines += [f"    {line}" for line in fix.split("\n")]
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


def _alert(alert: Alert, others: list[Alert], numbers: dict[str, int]) -> Iterator[str]:
    yield f"{alert.place}: {headline(alert)}"
    yield f"    {evidence(alert)}"
    if others:
        yield f"    likewise {', '.join(f'{other.target_api} [{other.id}]' for other in others)}"
    if alert.fix:
        yield (
            f"    see fix {numbers[alert.fix]}" if alert.fix in numbers else f"    fix: {alert.fix}"
        )
    if alert.instead:
        yield f"    not seen in {', '.join(alert.instead)}"
    elif not alert.fix:
        yield "    no fix is known"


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
