"""The result of `opdiff scan`, for a terminal and as SARIF 2.1.0."""

from collections import Counter
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from opdiff.report.phrases import printable
from opdiff.results.model import GRAVEST_FIRST
from opdiff.scan.scanner import Alert, Gap, Place, Scan

_LEVELS = {"silent": "error", "loud": "warning", "edge": "note"}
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
        lines += [f"  {_gap(gap)}", f"      {places}"]
    lines += ["", "Not read:"] * bool(scan.unparsed)
    lines += [f"  {item.file}: {item.reason}" for item in scan.unparsed]
    return "\n".join(map(printable, [*lines, "", *_totals(scan)])).lstrip("\n")


def _alert(alert: Alert, others: list[Alert], numbers: dict[str, int]) -> Iterator[str]:
    yield f"{alert.place}: {_headline(alert)}"
    yield f"    {_evidence(alert)}"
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


def _headline(alert: Alert) -> str:
    doubt = "; uncertain, if this is a tensor" * alert.uncertain
    pair = f"{alert.torch_api} -> {alert.target_api}"
    return f"{alert.severity} ({alert.chance}{doubt}): {pair} [{alert.id}]"


def _evidence(alert: Alert) -> str:
    return f"{alert.kind}: {alert.when}. For example, {alert.summary}"


def _gap(gap: Gap) -> str:
    return f"{gap.lack}: {gap.torch_api}{' (uncertain)' * gap.uncertain}: {gap.reason}"


def _totals(scan: Scan) -> Iterator[str]:
    counts = Counter(alert.severity for alert in scan.findings)
    yield (
        f"{scan.uses:,} uses in {scan.files:,} files, "
        f"for {scan.target} {scan.version} on {scan.device}: "
        + ", ".join(f"{counts[severity]:,} {severity}" for severity in GRAVEST_FIRST)
        + f", {scan.ignored} ignored" * bool(scan.ignored)
    )
    if scan.hidden:
        yield f"{scan.hidden:,} more need rare input, or are errors on some data; --all lists them."


def as_sarif(scan: Scan) -> dict[str, Any]:
    rules = {a.id: f"{a.torch_api} -> {a.target_api}: {a.kind}: {a.when}" for a in scan.findings}
    rules |= {_rule_of(gap): f"The API has {gap.lack}" for gap in scan.gaps}
    results = [_result(a.id, _LEVELS[a.severity], _message(a), a.place) for a in scan.findings]
    results += [
        _result(_rule_of(g), "note", _gap(g), place) for g in scan.gaps for place in g.places
    ]
    problems = [
        {"level": "error", "message": {"text": _plain(f"{item.file}: {item.reason}")}}
        for item in scan.unparsed
    ]
    driver = {
        "name": "opdiff",
        "version": version("opdiff"),
        "rules": [{"id": id, "shortDescription": {"text": text}} for id, text in rules.items()],
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [
            {"executionSuccessful": not problems, "toolExecutionNotifications": problems}
        ],
        "results": results,
    }
    return {"version": "2.1.0", "runs": [run]}


def _rule_of(gap: Gap) -> str:
    return gap.lack.replace(" ", "-")


def _message(alert: Alert) -> str:
    parts = [_headline(alert), _evidence(alert)]
    parts += [f"Not seen in {', '.join(alert.instead)}"] * bool(alert.instead)
    return "\n".join(parts + [f"Fix:\n{alert.fix}"] * bool(alert.fix))


def _result(rule: str, level: str, text: str, place: Place) -> dict[str, Any]:
    path = Path(place.file)
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")
    # SARIF counts the lines of the file, which for a notebook is JSON.
    line = 1 if place.cell else place.line
    text = f"Cell {place.cell}, line {place.line}: " * bool(place.cell) + text
    location = {"artifactLocation": {"uri": uri}, "region": {"startLine": line}}
    return {
        "ruleId": rule,
        "level": level,
        "message": {"text": _plain(text)},
        "locations": [{"physicalLocation": location}],
    }


def _plain(text: str) -> str:
    """In a message, `[text](target)` is a link."""
    return "\n".join(map(printable, text.split("\n"))).replace("](", "] (")
