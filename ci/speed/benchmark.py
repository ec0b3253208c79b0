"""Times the search against the frameworks' own work and against the obvious suite."""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from measure import Cost, measure
from sample import ITEMS

from opdiff.record.store import RESULTS_FILE, read_results

HERE = Path(__file__).resolve().parent
FRAMEWORKS = ("torch", "mindspore", "paddle")
OPDIFF = [sys.executable, "-m", "opdiff", "run", "--profile=full"]
PYTEST = [sys.executable, "-m", "pytest", "-q", "-c", os.devnull, "-p", "no:cacheprovider"]
REPEATS = 3
SUITE = ["--pyargs", "opdiff_cases", "--opdiff-profile=full", "--opdiff-out=."]


def run(command: list[str], folder: Path) -> Cost:
    """A finding is no concern of a benchmark, and one broken pair does not void an hour's run."""
    folder.mkdir(parents=True, exist_ok=True)
    results = folder / RESULTS_FILE
    results.unlink(missing_ok=True)
    with (folder / "log").open("w") as log:
        cost = measure(command, interval=3, cwd=folder, stdout=log, stderr=subprocess.STDOUT)
    if cost.status not in (0, 1) and not (results.exists() and read_results(folder).complete):
        sys.exit(f"{shlex.join(command)} failed:\n{(folder / 'log').read_text()[-2000:]}")
    return cost


def comparisons(folder: Path) -> int:
    """Results and gradients of the documented ports. What only checks a fix does not count."""
    return sum(pair.compared + pair.gradients_compared for pair in read_results(folder).pairs)


def start_up(out: Path) -> None:
    imports, runs = [], []
    for _ in range(REPEATS):
        imports.append(
            sum(run([sys.executable, "-c", f"import {f}"], out).wall for f in FRAMEWORKS)
        )
        runs.append(run([*OPDIFF, "--api=torch.argmin", "--out=."], out).wall)
    ours, theirs = np.median(runs), np.median(imports)
    print(f"torch.argmin: {ours:.1f} s, {ours / theirs:.2f} times the imports' {theirs:.1f} s")


def sample(out: Path) -> None:
    ours = run([*PYTEST, *SUITE, "-k", " or ".join(ITEMS)], out)
    if len(read_results(out).pairs) != len(ITEMS):
        sys.exit("the suite no longer has every pair of the sample")
    with tempfile.TemporaryDirectory() as fresh:
        obvious = run([*PYTEST, str(HERE / "obvious.py")], Path(fresh))
        counts = comparisons(out), int(Path(fresh, "compared").read_text())
    rates = [count / cost.cpu for count, cost in zip(counts, (ours, obvious), strict=True)]
    print(f"The sample, opdiff: {ours}; {counts[0]:,} comparisons, {rates[0]:.0f} a CPU-second")
    print(f"(c) Hypothesis: {obvious}; {counts[1]:,} comparisons, {rates[1]:.0f} a CPU-second")
    print(f"    opdiff compares {rates[0] / rates[1]:.1f} times as fast")


def growth(out: Path, shard: str) -> None:
    command = [*PYTEST, *SUITE, "-n", "auto", f"--opdiff-shard={shard}"]
    plugin = ["-o", f"pythonpath={shlex.quote(str(HERE))}", "-p", "tenfold"]
    figures = []
    for name, extra in (("planned", []), ("tenfold", plugin)):
        cost, count = run([*command, *extra], out / name), comparisons(out / name)
        print(f"Shard {shard}, {name}: {cost}; {count:,} comparisons")
        figures.append((count, cost.cpu, cost.peak_gb))
    samples, cpu, peak = np.divide(figures[1], figures[0])
    print(f"    {samples:.1f} times the comparisons: {cpu:.1f} the CPU time, {peak:.2f} the memory")


def profile(out: Path, shard: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        python = Path(folder, "python")
        start = shlex.join([sys.executable, str(HERE / "timed_worker.py"), folder])
        python.write_text(f'#!/bin/sh\nexec {start} "$@"\n')
        python.chmod(0o755)
        pythons = [f"--python={role}={python}" for role in ("reference", *FRAMEWORKS[1:])]
        cost = run([*OPDIFF, *pythons, f"--shard={shard}", "--out=."], out)
        totals = {f: sum(map(np.fromfile, Path(folder).glob(f"{f}.*"))) for f in FRAMEWORKS}
    count, inside = comparisons(out), sum(each[1] for each in totals.values())
    busy = cost.cpu / cost.wall / len(os.sched_getaffinity(0))
    print(f"(a) Shard {shard}: {cost}, cores {busy:.0%} busy, status {cost.status}")
    print(f"    {count:,} comparisons, {count / cost.cpu:.0f} a CPU-second")
    print(f"(b) Inside calls: {inside:.0f} CPU-s; (a) is {cost.cpu / inside:.2f} times that")
    for name, (calls, seconds, others) in totals.items():
        print(f"    {name}: {calls:,.0f} calls, {seconds:.0f} CPU-s, {others:.0f} in other threads")


def main() -> None:
    parts = ("start-up", "sample", "growth", "tenth", "whole")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=parts, help="default: all")
    parser.add_argument("--out", type=Path, default=Path("reports/speed"), help="keeps the runs")
    parser.add_argument("--grown", default="1/50", metavar="I/N", help="the shard for growth")
    options = parser.parse_args()
    for part in options.only or parts:
        out = options.out.absolute() / part
        if part == "start-up":
            start_up(out)
        elif part == "sample":
            sample(out)
        elif part == "growth":
            growth(out, options.grown)
        else:
            profile(out, "1/10" if part == "tenth" else "1/1")
        sys.stdout.flush()


if __name__ == "__main__":
    main()
