"""Plants an error of 5%, a raise and a varying error in real pairs, and counts what the gate fails.

The pairs are those of the most used APIs, the unsteady ones first. Exits with 1 if one is missed
on a pair that has an ordinary input to show it.
"""

import argparse
import os
import shlex
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

from opdiff.answers.stored import newest, stored_files
from opdiff.catalogue.model import Pair
from opdiff.catalogue.pairs import all_pairs
from opdiff.catalogue.tables import usage
from opdiff.record.library import DEFAULT_FOLDER
from opdiff.record.model import RAN
from opdiff.run.capacity import automatic_jobs
from opdiff.run.pair_findings import PairFindings
from opdiff.run.preflight import preflight
from opdiff.run.runner import Runner
from opdiff.run.settings import DEFAULT_TARGETS, make_settings
from opdiff.search.trials import Trials

FAULTS = ("scaled", "raises", "varying")
MOST_USED = 100
UNREACHED = {
    **{("mindspore.Tensor.size", fault): "every call raises already" for fault in FAULTS},
    **{
        (api, fault): "its values are undefined"
        for api in ("mindspore.mint.empty", "mindspore.numpy.empty", "paddle.empty")
        for fault in ("scaled", "varying")
    },
}
"""The faults that no input can show, and why."""


def chosen(count: int) -> list[Pair]:
    """Only a name that is called can be wrapped: no operator, and no script around it."""
    baselines = [file.read() for file in newest(stored_files(DEFAULT_FOLDER))]
    known = {pair.name: pair for baseline in baselines for pair in baseline.pairs.values()}
    ranks = {api: rank for rank, api in enumerate(usage())}
    pairs = [
        pair
        for pair in all_pairs()
        if pair.name in known and known[pair.name].status in RAN and pair.torch_api in ranks
        if pair.target_api.startswith(pair.target) and not pair.case.script
        if f"{pair.target_api.rpartition('.')[2]}(" in known[pair.name].call
    ]

    def rank(pair: Pair) -> tuple[bool, int, str]:
        place = ranks[pair.torch_api]
        return not (place < MOST_USED and known[pair.name].unsteady), place, pair.name

    return sorted(pairs, key=rank)[:count]


def _unsearched(rest: PairFindings, _: object) -> Trials:
    return rest._check.bench.forward


def missed_among(names: list[str], searches: bool) -> list[tuple[str, str, str]]:
    """(pair, fault, why no input shows it) for each that passed. The fault "none" must pass."""
    pairs = [pair for pair in all_pairs() if pair.name in names]
    missed = []
    with tempfile.TemporaryDirectory() as folder:
        python, order = Path(folder, "python"), Path(folder, "order")
        planted = shlex.quote(str(Path(__file__).resolve().parent / "planted"))
        python.write_text(
            f'#!/bin/sh\nPYTHONPATH={planted} exec {shlex.quote(sys.executable)} "$@"\n'
        )
        python.chmod(0o755)
        order.touch()
        os.environ["PLANTED"] = str(order)
        os.environ["PLANTED_IN"] = " ".join({pair.target_api for pair in pairs})
        settings = make_settings(python=[f"{t}={python}" for t in DEFAULT_TARGETS], device="cpu")
        # What fails is decided before the search, which only describes it.
        search = PairFindings.search if searches else _unsearched
        with (
            closing(Runner(preflight(settings))) as runner,
            patch.object(PairFindings, "search", search),
        ):
            for pair in pairs:
                for fault in ("none", *FAULTS):
                    order.write_text(f"{pair.target_api} {fault}")
                    result = runner.result_of(pair)
                    is_red = result.fails or result.status == "harness-error"
                    if is_red == (fault == "none"):
                        excuse = UNREACHED.get((pair.target_api, fault), "")
                        missed.append((pair.name, fault, excuse))
    return missed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=150)
    parser.add_argument(
        "--search", action="store_true", help="also search what fails, as a run does"
    )
    parser.add_argument("--api", action="append", help="only these of torch's names; repeatable")
    options = parser.parse_args()
    pairs = [p for p in chosen(options.pairs) if not options.api or p.torch_api in options.api]
    names, jobs = [pair.name for pair in pairs], automatic_jobs()
    with ProcessPoolExecutor(jobs) as processes:
        parts = [names[at::jobs] for at in range(jobs)]
        missed = sorted(
            m for part in processes.map(missed_among, parts, [options.search] * jobs) for m in part
        )
    for name, fault, excuse in missed:
        print(f"{'false alarm' if fault == 'none' else f'missed {fault}'}: {name} {excuse}")
    counts = Counter(fault for _, fault, _ in missed)
    for fault in FAULTS:
        print(f"{fault}: {len(names) - counts[fault]} of {len(names)} caught")
    return int(not all(excuse for _, _, excuse in missed))


if __name__ == "__main__":
    sys.exit(main())
