"""Prints how many mixtures of each series earn a place in the corpus: KEPT in check/mixtures.py.

Two kinds of fault count, if no option alone shows them: mutants of other cases than those that
benchmark.py scores, and the shipped findings, as if they were new and had no witness yet.
"""

import argparse
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import chain, islice, product

from benchmark import cases, is_caught, names_in, planted_in, worker

from opdiff.catalogue.pairs import all_pairs
from opdiff.check.corpus import Corpus, Input
from opdiff.check.expectations import is_under
from opdiff.check.mixtures import KEPT, series
from opdiff.record.baseline import SHIPPED, BaselineFile
from opdiff.record.finding import Finding
from opdiff.run.capacity import automatic_jobs
from opdiff.search.reference import Reference
from opdiff.search.space import Space
from opdiff.search.support import main_dtype_choice

Series = tuple[str, str]
Fault = dict[Series, int]
"""For each series that catches it, how many of its samples that takes."""
_LONGEST = 32


def mixtures_of(corpus: Corpus) -> dict[Series, list[Input]]:
    first = {name: [*islice(samples, _LONGEST)] for name, samples in series(corpus.space).items()}
    return {
        (phase, name): [corpus.of(phase, sample) for sample in first[name]]
        for phase, name in product(("forward", "backward"), first)
    }


def fault_of(mixtures: dict[Series, list[Input]], is_caught_by) -> Fault:
    counts = {
        key: next((n for n, item in enumerate(inputs, 1) if is_caught_by(item)), 0)
        for key, inputs in mixtures.items()
    }
    return {key: count for key, count in counts.items() if count}


def mutants_in(name: str) -> list[Fault]:
    corpus = Corpus(Space(cases()[name], 0))
    mixtures = mixtures_of(corpus)
    return [
        fault_of(mixtures, lambda item, m=mutant, t=trials: is_caught(m, t, [item]))
        for mutant, trials in planted_in(Reference(corpus.space, name, worker()))
        if not is_caught(mutant, trials, [*corpus.singles, *corpus.given])
    ]


@cache
def findings() -> dict[str, list[tuple[Finding, dict[str, bool]]]]:
    """By case, and once for each cause that its pairs share. With the dtypes that have a kernel."""
    found = defaultdict(dict)
    for path in sorted(SHIPPED.glob("*.jsonl.gz")):
        for pair in BaselineFile(path).read().pairs.values():
            for f in (f for f in pair.findings if f.conditions and not f.allowance):
                found[pair.operation][repr((f.kind, f.phase, f.conditions))] = f, pair.dtypes
    return {name: list(distinct.values()) for name, distinct in found.items()}


def findings_in(name: str) -> tuple[list[Fault], Counter[tuple[Series, int]]]:
    """With the inputs that each place of each series adds, for all pairs of the case."""
    pairs = [pair for pair in all_pairs() if pair.case.name == name and pair.target != "torch"]
    corpus = Corpus(Space(pairs[0].case, 0))
    mixtures, singles = mixtures_of(corpus), set(corpus.singles)
    costs = Counter()
    for key, inputs in mixtures.items():
        for item in set(inputs) - singles:
            costs[key, inputs.index(item) + 1] = len(pairs)
    main = main_dtype_choice(corpus.space)

    def shows(finding: Finding, kernels: dict[str, bool], item: Input) -> bool:
        dtype = item.sample.choices.get(main, "").removeprefix("is ")
        return is_under([finding], item) and kernels.get(dtype, dtype in ("", "left out"))

    return [
        fault_of(mixtures, partial(shows, finding, kernels))
        for finding, kernels in findings().get(name, ())
        if not any(is_under([finding], item) for item in singles)
    ], costs


def caught(faults: list[Fault], counts: dict[Series, int]) -> int:
    return sum(any(counts.get(key, 0) >= n for key, n in fault.items()) for fault in faults)


def inputs_of(costs: Counter[tuple[Series, int]], counts: dict[Series, int]) -> int:
    return sum(cost for (key, place), cost in costs.items() if place <= counts.get(key, 0))


def distil(
    faults: list[Fault], costs: Counter[tuple[Series, int]], price: int
) -> dict[Series, int]:
    """Lengthens the series that gains most for its inputs, for as long as any pays."""
    counts: dict[Series, int] = {}
    while True:
        before, spent = caught(faults, counts), inputs_of(costs, counts)
        longer = ({**counts, key: n} for key, n in costs if n > counts.get(key, 0))
        rates = [((caught(faults, c) - before) / (inputs_of(costs, c) - spent), c) for c in longer]
        rate, best = max(rates, key=lambda both: both[0], default=(0, counts))
        if rate * price < 1:
            return counts
        counts = best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--price", type=int, default=400, help="the inputs that a fault is worth")
    parser.add_argument("--one-in", type=int, default=12, help="the share of cases for mutants")
    options = parser.parse_args()
    names = sorted({pair.case.name for pair in all_pairs() if pair.target != "torch"})
    findings()
    with ProcessPoolExecutor(automatic_jobs()) as processes:
        planted = processes.map(mutants_in, names_in(1, options.one_in))
        shipped, sizes = zip(*processes.map(findings_in, names, chunksize=8), strict=True)
        kinds = {"mutants": [*chain(*planted)], "findings": [*chain(*shipped)]}
    # A mutant stands for those of the cases that were left out.
    faults, costs = kinds["mutants"] * options.one_in + kinds["findings"], sum(sizes, Counter())
    whole = {key: _LONGEST for key, _ in costs}
    choices = {"all": whole, "kept": KEPT, "distilled": distil(faults, costs, options.price)}
    for title, counts in choices.items():
        catches = (f"{caught(each, counts)} of {len(each)} {kind}" for kind, each in kinds.items())
        print(f"{title}: {inputs_of(costs, counts):,} inputs catch {' and '.join(catches)}")
    print(choices["distilled"])


if __name__ == "__main__":
    main()
