"""The result of `opdiff scan` as SARIF 2.1.0, with all that GitHub's code scanning requires."""

from collections import Counter
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from opdiff.report.phrases import printable
from opdiff.tools.scan.results import Alert, Answer, Gap, Place, Scan
from opdiff.tools.scan.text import advice, evidence, gap_text, headline

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LEVELS = {"silent": "error", "loud": "warning", "edge": "note"}
_MOST_RESULTS = 25_000
"""GitHub refuses a run that has more."""
_LONGEST_DESCRIPTION = 1000


def as_sarif(scan: Scan) -> dict[str, Any]:
    rules = {alert.id: _finding_rule(alert) for alert in scan.findings}
    rules |= {_id_of(gap): _gap_rule(gap) for gap in scan.gaps}
    answers = {answer.place: answer for answer in scan.answers}
    results = [
        _result(a.id, _LEVELS[a.severity], _message(a, answers.get(a.place)), a.place)
        for a in scan.findings
    ]
    results += [_result(_id_of(g), "note", gap_text(g), p) for g in scan.gaps for p in g.places]
    _number_twins(results)
    problems = [f"{item.file} was not read: {item.reason}" for item in scan.unparsed]
    if len(results) > _MOST_RESULTS:
        problems.append(f"Only the gravest {_MOST_RESULTS:,} of {len(results):,} results are here.")
    invocation = {
        # GitHub takes nothing from a run that failed, so a file that was not read only warns.
        "executionSuccessful": scan.checked > 0,
        "toolExecutionNotifications": [{"level": "warning", "message": _text(p)} for p in problems],
    }
    driver = {"name": "opdiff", "version": version("opdiff"), "rules": list(rules.values())}
    run = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": results[:_MOST_RESULTS],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _finding_rule(alert: Alert) -> dict[str, Any]:
    title = f"{alert.torch_api} -> {alert.target_api}: {alert.kind}: {alert.when}"
    fix = f"Fix:\n{alert.fix}" if alert.fix else "No fix is known."
    more = f"`opdiff explain {alert.torch_api}` says more."
    ignoring = f"`# opdiff: ignore[{alert.id}]` silences it on one line."
    return _rule(alert.id, title, evidence(alert), f"{fix}\n{more} {ignoring}")


def _gap_rule(gap: Gap) -> dict[str, Any]:
    meaning = f"opdiff could not check this call: the API has {gap.lack}."
    return _rule(_id_of(gap), f"The API has {gap.lack}", meaning, "Check its port by hand.")


def _rule(id: str, title: str, description: str, help: str) -> dict[str, Any]:
    return {
        "id": id,
        "shortDescription": _text(title[:_LONGEST_DESCRIPTION]),
        "fullDescription": _text(description[:_LONGEST_DESCRIPTION]),
        "help": _text(help),
    }


def _id_of(gap: Gap) -> str:
    return gap.lack.replace(" ", "-")


def _message(alert: Alert, answer: Answer | None) -> str:
    parts = [headline(alert), evidence(alert)]
    if alert.instead:
        parts.append(f"Not seen in {', '.join(alert.instead)}")
    if answer:
        parts += filter(None, [advice(answer), answer.imports])
    return "\n".join(parts)


def _result(rule: str, level: str, text: str, place: Place) -> dict[str, Any]:
    line, start, end = place.line, place.column, place.end_column
    if place.cell:
        # SARIF counts the lines of the file, which for a notebook is JSON.
        text, line, start, end = f"Cell {place.cell}, line {line}: {text}", 1, 1, 2
    region = {"startLine": line, "startColumn": start, "endLine": line, "endColumn": end}
    location = {"artifactLocation": {"uri": _uri(Path(place.file))}, "region": region}
    return {
        "ruleId": rule,
        "level": level,
        "message": _text(text),
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"primaryLocationLineHash": place.line_hash},
    }


def _number_twins(results: list[dict[str, Any]]) -> None:
    """GitHub takes the results of one rule and file that have one hash for one alert."""
    seen = Counter[tuple[str, ...]]()
    for result in results:
        file = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        prints = result["partialFingerprints"]
        key = (result["ruleId"], file, prints["primaryLocationLineHash"])
        seen[key] += 1
        prints["primaryLocationLineHash"] += f":{seen[key]}"


def _uri(path: Path) -> str:
    if path.is_absolute() and not path.is_relative_to(Path.cwd()):
        return path.as_uri()
    relative = path.relative_to(Path.cwd()) if path.is_absolute() else path
    return quote(relative.as_posix(), errors="surrogateescape")


def _text(text: str) -> dict[str, str]:
    """In a message, `[text](target)` is a link."""
    return {"text": "\n".join(map(printable, text.split("\n"))).replace("](", "] (")}
