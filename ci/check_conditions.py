"""Tests the findings' conditions as predictions of whether a fresh call differs.

For random pairs it draws calls with new values and up to three unusual options, half of them under
a finding's condition. It fails below 90% precision or recall.
"""

import argparse
import random
import sys
from collections import Counter
from pathlib import Path

from opdiff.answers.stored import newest, stored_files
from opdiff.catalogue.model import Pair
from opdiff.catalogue.pairs import all_pairs
from opdiff.inputs.choices import Recipe, Sample
from opdiff.oracle.verdict import Aspect, Note
from opdiff.record.baseline import SHIPPED
from opdiff.record.finding import Finding
from opdiff.record.model import PairResult
from opdiff.record.store import read_results
from opdiff.run.preflight import preflight
from opdiff.run.runner import Runner
from opdiff.run.settings import make_settings
from opdiff.search.divergence import KINDS
from opdiff.search.ports import possible_ports
from opdiff.search.reference import Reference
from opdiff.search.space import Space
from opdiff.search.support import main_dtype_choice
from opdiff.search.trials import Trials

CALLS = 30


def fresh(space: Space, findings: list[Finding], chance: random.Random) -> Sample:
    options = [item for item in space.singles if item[1] not in space.choice(item).alone]
    choices = dict(chance.sample(options, min(chance.randint(1, 3), len(options))))
    if findings and chance.random() < 0.5:
        clauses = chance.choice(chance.choice(findings).conditions)
        choices |= {name: chance.choice(labels) for name, labels in clauses.items()}
    return space.sample(Recipe(chance.randint(100, 10**6), choices))


def port_of(pair: Pair, result: PairResult, runner: Runner) -> Trials:
    reference = Reference(Space(pair.case, 0), pair.torch_api, runner.pool("reference").main)
    worker = runner.pool(pair.target).main
    worker.isolate()
    ports = possible_ports(pair, reference, worker, worker.describe(pair.target_api))
    return next(p for p in ports if getattr(p.side.spelling, "renames", {}) == result.renames)


def tally(result: PairResult, trials: Trials, chance: random.Random) -> Counter[tuple[bool, bool]]:
    """By whether a call was predicted to differ, and whether it did."""
    space, counts = trials.reference.space, Counter[tuple[bool, bool]]()
    findings = [f for f in result.findings if f.phase == "forward" and not f.marginal]
    findings = [f for f in findings if f.conditions and f.circumstance != "model call"]
    for _ in range(CALLS):
        sample = fresh(space, findings, chance)
        dtype = sample.choices.get(main_dtype_choice(space), "").removeprefix("is ")
        is_gap = any(
            _is_under(gap.requires, sample) for gap in result.gaps if gap.phase == "forward"
        )
        if is_gap or not result.dtypes.get(dtype, True):
            continue
        verdict = trials.verdict(sample)
        if verdict.actual and not (
            verdict.shows(Aspect.REFUSED) or Note.INCONCLUSIVE in verdict.notes
        ):
            differs = any(a in KINDS and not d.marginal for a, d in verdict.differences.items())
            counts[any(f.predicts(sample.choices) for f in findings), differs] += 1
    return counts


def _is_under(requires: list[dict[str, list[str]]], sample: Sample) -> bool:
    return any(all(sample.choices.get(n) in own for n, own in c.items()) for c in requires)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", nargs="?", type=Path, help="in place of the shipped baselines")
    parser.add_argument("--pairs", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    shipped = (p for file in newest(stored_files(SHIPPED)) for p in file.read().pairs.values())
    results = read_results(options.run).pairs if options.run else list(shipped)
    pairs = {pair.name: pair for pair in all_pairs()}
    results = [r for r in results if r.status == "diverges" and r.target_api and not r.unsteady]
    chance, runner = random.Random(options.seed), Runner(preflight(make_settings()))
    counts = Counter[tuple[bool, bool]]()
    for result in chance.sample(results, min(options.pairs, len(results))):
        if not any(finding.kind == "hang" for finding in result.findings):
            own = tally(result, port_of(pairs[result.name], result, runner), chance)
            counts += own
            if own[True, False] + own[False, True] > CALLS / 5:
                print(f"{result.name}: {own[True, False]} false alarms, {own[False, True]} misses")
    runner.close()
    hits = counts[True, True]
    precision, recall = (hits / (hits + counts[key]) for key in ((True, False), (False, True)))
    print(f"{counts.total():,} calls, {hits + counts[False, True]:,} of which differ")
    print(f"precision {precision:.1%}, recall {recall:.1%}")
    return min(precision, recall) < 0.9


if __name__ == "__main__":
    sys.exit(main())
