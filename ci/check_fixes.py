"""Fails unless 90% of the silent findings on the most used APIs have a verified fix."""

import argparse
import sys
from pathlib import Path

from opdiff.catalogue.tables import usage
from opdiff.record.store import read_results

MOST_USED = 200
GOAL = 0.9


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a run of the whole suite")
    apis = set(list(usage())[:MOST_USED])
    silent = [
        (pair, finding)
        for pair in read_results(parser.parse_args().folder).pairs
        if pair.torch_api in apis and pair.target_api
        for finding in pair.findings
        if finding.severity == "silent"
    ]
    lacking = [(pair, f) for pair, f in silent if not (f.fix and f.fix.verified)]
    for pair, finding in lacking:
        state = "partial fix" if finding.fix else "no fix"
        print(f"{pair.torch_api} -> {pair.target_api}: {state}: {finding.kind}: {finding.when}")
    fixed = len(silent) - len(lacking)
    print(f"{fixed} of {len(silent)} silent findings have a verified fix")
    return int(not silent or fixed < GOAL * len(silent))


if __name__ == "__main__":
    sys.exit(main())
