"""Results as one HTML file that needs no network."""

from collections import Counter
from pathlib import Path
from typing import get_args

import jinja2

from opdiff.files import write_atomically
from opdiff.report.text import FAULTS
from opdiff.results import gate
from opdiff.results.model import ClaimVerdict, Member, PairResult, Results, Severity, Status

_SEVERITIES = ("silent", "loud", "edge")
_CLAIMS = {
    "same": "a drop-in replacement",
    "renamed": "the same but for parameter names",
    "subset": "the same but for absent parameters",
    "differs": "has a documented difference",
    "composed": "no direct counterpart",
}


def template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("opdiff.report", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(name)


def render_page(results: Results) -> str:
    totals = {}
    for target in results.baselines:
        pairs = [pair for pair in results.pairs if pair.target == target]
        findings = [finding for pair in pairs if pair.target_api for finding in pair.findings]
        totals[target] = Counter[str](pair.status for pair in pairs)
        totals[target].update(finding.severity for finding in findings)
        totals[target].update(claim.verdict for pair in pairs for claim in pair.claims)
        totals[target].update(
            pairs=len(pairs),
            compared=sum(pair.compared for pair in pairs),
            new=sum(finding.new for finding in findings),
        )
    return template("page.html").render(
        results=results,
        totals=totals,
        statuses=[s for s in get_args(Status) if any(total[s] for total in totals.values())],
        severities=_SEVERITIES,
        claims=_CLAIMS,
        faults=FAULTS,
        verdicts=get_args(ClaimVerdict),
        cause_of={member.finding: cause for cause in results.causes for member in cause.members},
        shown_under=_shown_under(results),
        pairs=sorted(results.pairs, key=_importance),
        has_news=gate.has_news,
    )


def write_page(results: Results, folder: Path) -> None:
    write_atomically(folder / "index.html", render_page(results).encode())


def _shown_under(results: Results) -> dict[str, Member]:
    """By finding: the same finding of another form of its operation, which is shown in full."""
    operations = {(pair.torch_api, pair.target_api): pair.operation for pair in results.pairs}
    shown = {}
    for cause in results.causes:
        firsts: dict[str, Member] = {}
        for member in cause.members:
            first = firsts.setdefault(operations[member.torch_api, member.target_api], member)
            if first is not member:
                shown[member.finding] = first
    return shown


def _importance(pair: PairResult) -> tuple[bool, bool, int, str, str]:
    severities: list[Severity] = [finding.severity for finding in pair.findings]
    worst = min(map(_SEVERITIES.index, severities), default=len(_SEVERITIES))
    is_ours = pair.status == "harness-error"
    return not is_ours, not gate.has_news(pair), worst, pair.torch_api, pair.target_api
