"""Fails if a run shows a case that tests too little, or a finding of torch against itself."""

import argparse
import sys
from pathlib import Path
from statistics import median

from opdiff.record.health import weaknesses
from opdiff.record.store import read_results

LEAST_MEDIAN = 100


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a full run of all three targets")
    pairs = read_results(parser.parse_args().folder).pairs

    problems = [f"{p.torch_api} -> {p.target_api}: {w}" for p in pairs for w in weaknesses(p)]
    problems += [
        f"{pair.torch_api} is {pair.status} against itself"
        for pair in pairs
        if pair.target == "torch" and pair.status not in ("agrees", "untested")
    ]
    if not any(pair.target == "torch" for pair in pairs):
        problems.append("the run lacks --target torch, which shows what torch rejects")
    functions = [pair for pair in pairs if pair.area == "functions" and pair.target_api]
    counts = [pair.compared for pair in functions if pair.status in ("agrees", "diverges")]
    run = len(counts) + sum(pair.status == "unsupported" for pair in functions)
    middle = median(counts or [0])
    if middle < LEAST_MEDIAN:
        problems.append(f"the median pair has fewer than {LEAST_MEDIAN} compared samples")
    print(*problems, sep="\n")
    print(f"{run} of {len(functions)} function pairs ran; the median compared {middle:g} samples")
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
