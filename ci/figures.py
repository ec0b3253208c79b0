"""Writes the figures of the shipped baselines into the docs, between their marks.

With `--check` it writes nothing, and fails if a doc is out of date.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from opdiff.answers.stored import stored_files
from opdiff.catalogue.tables import usage
from opdiff.record.baseline import SHIPPED
from opdiff.record.causes import causes_of
from opdiff.record.finding import Finding
from opdiff.record.measurement import Measurement
from opdiff.record.model import RAN, PairResult, SharedCause
from opdiff.record.outcomes import ANY, unpacked

ROOT = Path(__file__).parent.parent
HEADLINE = """\
{run:,} of the {pairs:,} documented pairs run on the CPU with {0} and {1}.
{causes:,} causes give a wrong result on an ordinary call, and {met} of them do so on the calls of
{models} recorded architectures. The library cures {cured:.0%} of the silent findings. \
The gate checks {inputs:,} inputs."""
HEADLINE_ZH = (
    "在 {0} 和 {1} 的 CPU 上\uff0c映射表中的 {pairs:,} 个 API 对有 {run:,} 个可以运行。"
    "有 {causes:,} 个成因会使普通调用得到错误结果\uff0c其中 {met} 个出现在 {models} 个"
    "已记录的模型结构的调用中。修复库可修复 {cured:.0%} 的静默发现。门禁检查 {inputs:,} 个输入。"
)
STATUSES = ("agrees", "diverges", "unsupported", "missing", "excluded", "untested")


def table(headings: str, rows: Iterable[Sequence[object]]) -> str:
    cells = [[f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row] for row in rows]
    names = headings.split("; ")
    return "\n".join(f"| {' | '.join(row)} |" for row in (names, ["---"] * len(names), *cells))


def vendors(release: Measurement) -> list[PairResult]:
    return [pair for pair in release.pairs.values() if not pair.is_ours]


def silent_causes(release: Measurement) -> list[SharedCause]:
    return [cause for cause in causes_of(vendors(release)) if cause.severity == "silent"]


def headline(newest: Sequence[Measurement], template: str) -> str:
    documented = [pair for release in newest for pair in vendors(release) if not pair.undocumented]
    causes = [cause for release in newest for cause in silent_causes(release)]
    inputs = sum(len(unpacked(p.outcomes)) for release in newest for p in release.pairs.values())
    silent = [f for r in newest for p in vendors(r) for f in p.findings if f.severity == "silent"]
    return template.format(
        *(release.title for release in newest),
        run=sum(pair.status in RAN for pair in documented),
        pairs=len(documented),
        causes=len(causes),
        met=sum(bool(cause.models) for cause in causes),
        models=max(usage().values()),
        inputs=round(inputs, -3),
        cured=sum(bool(f.fix and f.fix.entry) for f in silent) / len(silent),
    )


def pairs(releases: Sequence[Measurement]) -> str:
    def row(release: Measurement) -> list[object]:
        own = list(release.pairs.values())
        counts = Counter(pair.status for pair in own)
        allowed = [outcomes for pair in own for outcomes in unpacked(pair.outcomes).values()]
        inputs = (len(allowed), allowed.count({ANY}), sum(pair.unsteady for pair in own))
        return [release.title, *(counts[status] for status in STATUSES), *inputs]

    headings = "Release; Agree; Diverge; No kernel; Missing; Excluded; Untested; Inputs; "
    return table(f"{headings}Inputs that may give anything; Unsteady pairs", map(row, releases))


def findings(releases: Sequence[Measurement]) -> str:
    def row(release: Measurement) -> list[object]:
        own = [finding for pair in vendors(release) for finding in pair.findings]
        silent = [finding for finding in own if finding.severity == "silent"]
        loud = [finding for finding in own if finding.severity == "loud" and finding.is_ordinary]
        causes = silent_causes(release)
        counts = (len(silent), sum(f.documented for f in silent), len(loud), len(causes))
        met, fixed = sum(bool(c.models) for c in causes), sum(bool(f.fixed_in) for f in own)
        return [release.title, len(own), *counts, met, fixed]

    headings = "Release; Findings; Silent; Silent and documented; Loud on an ordinary call; "
    return table(
        f"{headings}Silent causes; Those that models meet; Fixed later", map(row, releases)
    )


def claims(newest: Sequence[Measurement]) -> str:
    def row(release: Measurement) -> list[object]:
        own = [claim for pair in release.pairs.values() for claim in pair.claims]
        counts = Counter(claim.extent or claim.verdict for claim in own)
        documented = (f"documented difference {end}" for end in ("confirmed", "gone"))
        keys = ("holds", "ordinary calls", "corners", *documented, "not testable here")
        return [release.title, *(counts[key] for key in keys), sum(bool(c.left_out) for c in own)]

    headings = "Release; Holds; Contradicted for ordinary calls; Only in corners; "
    headings += "Difference confirmed; Difference gone; Not testable here; Page leaves some out"
    return table(headings, map(row, newest))


def library(newest: Sequence[Measurement]) -> str:
    def share(findings: Sequence[Finding]) -> str:
        cured = sum(bool(finding.fix and finding.fix.entry) for finding in findings)
        return f"{cured:,} of {len(findings):,} ({cured / len(findings):.0%})"

    def row(release: Measurement) -> list[object]:
        ours = [pair for pair in release.pairs.values() if pair.is_in_library]
        own = Counter(f.severity for p in ours for f in p.findings if f.is_ordinary)
        silent = [f for pair in vendors(release) for f in pair.findings if f.severity == "silent"]
        met = [finding for finding in silent if finding.reach == "models"]
        return [release.title, len(ours), own["silent"], own["loud"], share(met), share(silent)]

    headings = "Release; Pairs; Its silent findings; Its errors on ordinary calls; "
    return table(f"{headings}Cured of those that models meet; Cured of all", map(row, newest))


def main() -> int:
    releases = [file.read() for file in stored_files(SHIPPED)]
    newest = list({release.target: release for release in releases}.values())
    blocks = {"headline": headline(newest, HEADLINE), "zh": headline(newest, HEADLINE_ZH)}
    blocks |= {"claims": claims(newest), "library": library(newest)}
    blocks |= {"pairs": pairs(releases), "findings": findings(releases)}
    stale = []
    for path in (ROOT / "README.md", ROOT / "README.zh.md", ROOT / "docs/measurements.md"):
        old = path.read_text("utf-8")
        new = re.sub(
            r"(?s)(<!-- (\w+) -->\n).*?(<!-- end -->)",
            lambda m: f"{m[1]}{blocks[m[2]]}\n{m[3]}",
            old,
        )
        stale += [path.name] * (new != old)
        if "--check" not in sys.argv:
            path.write_text(new, "utf-8")
    print("Out of date:", ", ".join(stale) or "nothing")
    return bool(stale) and "--check" in sys.argv


if __name__ == "__main__":
    sys.exit(main())
