"""Runs the cases of some modules in this process, and prints what a reviewer must read.

Example: python ci/review_cases.py reducing.extremes --api 'torch.*argmin' --quick
"""

import argparse
import importlib
import time
from collections import Counter
from dataclasses import replace
from fnmatch import fnmatchcase

from opdiff.catalogue.fix_library import package_of
from opdiff.catalogue.loading import load_shipped
from opdiff.catalogue.model import Pair, Port
from opdiff.catalogue.pairs import join
from opdiff.record.finding import Finding
from opdiff.record.health import weaknesses
from opdiff.record.model import Environment, PairResult
from opdiff.run.preflight import Run
from opdiff.run.runner import Runner
from opdiff.run.settings import make_settings
from opdiff.search.covering import Depth


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modules", nargs="+", help="under cases/, such as pointwise.unary")
    parser.add_argument("--api", action="append", help="only these torch APIs (globs)")
    parser.add_argument("--target", action="append", help="default: torch, mindspore and paddle")
    parser.add_argument("--quick", action="store_true", help="each option alone, unconfirmed")
    parser.add_argument("--full", action="store_true", help="print inputs, outputs, reproducers")
    parser.add_argument("--profile", default="full", help="nightly also runs the heavy cases")
    parser.add_argument("--library", action="store_true", help="only the library's pairs")
    parser.add_argument("--fix", action="store_true", help="run each fix in place of its call")
    parser.add_argument("--list", action="store_true", help="run nothing; print pairs and claims")
    return parser.parse_args()


def print_finding(finding: Finding, full: bool) -> None:
    fix = f" [fix verified: {finding.fix.verified}]" if finding.fix else ""
    print(f"    {finding.kind}/{finding.severity}: {finding.when} => {finding.summary[:170]}{fix}")
    if full:
        print(finding.call, finding.expected, finding.actual, finding.reproducer, sep="\n")


def print_pair(result: PairResult, seconds: float, seen: set[tuple[str, ...]], full: bool) -> None:
    problems = weaknesses(result)
    claims = ",".join(sorted({claim.claim for claim in result.claims})) or "undocumented"
    is_plain = result.target == "torch" and result.status == "agrees" and seconds < 5
    if is_plain and not problems and not full:
        return
    call = result.call.replace("\n", "; ")[:110]
    print(f"{result.torch_api} -> {result.target_api or result.target} ({claims})", end=" ")
    counts = f"{result.compared}+{result.gradients_compared}"
    print(f"{result.status} {counts} {seconds:.0f}s {result.reason[:200] or call}")
    for problem in problems:
        print(f"    CASE: {problem}")
    for finding in result.findings:
        key = (result.family, result.target, finding.kind, finding.when, finding.summary)
        if full or key not in seen:
            print_finding(finding, full)
        seen.add(key)
    for limit in next((finding.fix.limits for finding in result.findings if finding.fix), []):
        print(f"    the fix differs: {limit}")


def as_call(port: Port) -> Port:
    return Port(call=port.fix, weights=port.fix_weights or port.weights)


def main() -> None:
    options = arguments()
    for module in options.modules:
        importlib.import_module(f"opdiff_cases.{module}")
    if options.library:
        load_shipped()
    targets = options.target or ["torch", "mindspore", "paddle"]
    pairs = [
        row
        for row in join()
        if isinstance(row, Pair)
        and row.case.family in options.modules
        and row.target in targets
        and (bool(package_of(row.target_api)) or not options.library)
        and any(fnmatchcase(row.torch_api, glob) for glob in options.api or ["*"])
    ]
    if options.fix:
        pairs = [replace(pair, port=as_call(pair.port)) for pair in pairs if pair.port.fix]
    if options.list:
        for pair in pairs:
            print(pair.name, *(f"{c.claim} {dict(c.renames)} {c.absent}" for c in pair.claims))
        return

    cpu = dict.fromkeys(("reference", *targets), Environment("", "cpu", "", "", ""))
    run = Run(make_settings(target=targets, profile=options.profile), cpu, {}, {})
    runner = Runner(run, Depth.SINGLES if options.quick else None)
    statuses: Counter[str] = Counter()
    seen: set[tuple[str, ...]] = set()
    try:
        for pair in pairs:
            start = time.process_time()
            result = runner.result_of(pair)
            statuses[f"{result.target} {result.status}"] += 1
            print_pair(result, time.process_time() - start, seen, options.full)
    finally:
        runner.close()
    print("A finding that an earlier pair had too is left out.", dict(sorted(statuses.items())))


if __name__ == "__main__":
    main()
