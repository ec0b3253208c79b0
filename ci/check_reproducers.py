"""Runs the reproducers of a report, each alone in a new process, and checks that they diverge."""

import argparse
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from opdiff.record.finding import Finding
from opdiff.record.model import PairResult
from opdiff.record.store import read_results
from opdiff.run.capacity import automatic_jobs

_ATTEMPTS = 4
"""What a stray read does depends on the addresses that a process happens to get."""


def problem_with(finding: Finding) -> str:
    for _ in range(_ATTEMPTS):
        if not (problem := _attempt(finding)):
            break
    return problem


def _attempt(finding: Finding) -> str:
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "reproducer.py")
        script.write_text(finding.reproducer, encoding="utf-8")
        done = subprocess.run(
            [sys.executable, script], cwd=folder, capture_output=True, text=True, timeout=300
        )
    last_line = done.stdout.strip().rpartition("\n")[2]
    if done.returncode == 1 and last_line.startswith("diverges"):
        return ""
    return f"exit {done.returncode}\n{done.stdout[-600:]}{done.stderr[-600:]}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of a run")
    parser.add_argument(
        "--per-kind", type=int, help="only this many of each target, phase and kind"
    )
    parser.add_argument("--random", type=int, help="only this many, picked from all")
    arguments = parser.parse_args()

    kinds: dict[tuple[str, str], list[tuple[PairResult, Finding]]] = defaultdict(list)
    for pair in read_results(arguments.folder).pairs:
        for finding in pair.findings:
            # A check that gates cannot rest on what is known not to repeat.
            if not (arguments.per_kind and (pair.unsteady or finding.erratic or finding.allowance)):
                kinds[pair.target, f"{finding.phase} {finding.kind}"].append((pair, finding))
    chosen = [
        entry
        for entries in kinds.values()
        # By id, so that the sample stays the same while other findings come and go.
        for entry in sorted(entries, key=lambda entry: entry[1].id)[: arguments.per_kind]
    ]
    chosen = random.Random(0).sample(chosen, min(arguments.random or len(chosen), len(chosen)))
    failed = 0
    with ThreadPoolExecutor(automatic_jobs()) as threads:
        problems = threads.map(problem_with, [finding for _, finding in chosen])
        for (pair, finding), problem in zip(chosen, problems, strict=True):
            if problem:
                failed += 1
                print(f"{pair.torch_api} -> {pair.target_api} {finding.id}: {problem}", flush=True)
    print(f"reproducers: {len(chosen) - failed} passed, {failed} failed")
    return int(failed > 0 or not chosen)


if __name__ == "__main__":
    sys.exit(main())
