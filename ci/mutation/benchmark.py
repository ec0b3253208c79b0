"""Plants general faults in torch, and counts those that the search's plan and the corpus catch.

Exits with 1 if fewer than 95% are caught by the plan, or if the corpus alone catches fewer
than 98% of those that the two catch together.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Collection, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from mutants import Mutant, is_class, mutants

from opdiff.catalogue.model import Case
from opdiff.catalogue.pairs import all_pairs
from opdiff.check.corpus import Corpus, Input
from opdiff.inputs.choices import Sample
from opdiff.inputs.stream import stable_hash
from opdiff.inputs.values import Call
from opdiff.programs.program import Program
from opdiff.programs.side import Side
from opdiff.run.capacity import automatic_jobs
from opdiff.search.backward import gradient_samples
from opdiff.search.covering import Depth
from opdiff.search.initial import Initial
from opdiff.search.phases import trials_for
from opdiff.search.reference import Reference
from opdiff.search.search import Search
from opdiff.search.space import Space
from opdiff.search.trials import Trials
from opdiff.workers.outcomes import Output, Returned
from opdiff.workers.worker import Worker

GOAL, CORPUS_GOAL = 0.95, 0.98
_FOLDER = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Faulty(Side):
    mutant: Mutant | None = None

    def program(self, call: Call, draws: int = 0, seed: int = 0) -> Program:
        return self._planted(super().program(call, draws, seed))

    def backward(self, call: Call, variables: Collection[str]) -> Program:
        return self._planted(super().backward(call, variables))

    def initial(self, call: Call, seed: int) -> Program:
        return self._planted(super().initial(call, seed))

    def _planted(self, program: Program) -> Program:
        assert self.mutant
        names = self.spelling.signature.names
        arguments = f"{self.api!r}, {names}, {self.mutant.fault!r}, {self.mutant.detail!r}"
        lines = "".join(f"\n    {line}" for line in program.body.splitlines())
        module = "class_faults" if is_class(self.api) else "faults"
        run = f"__import__('runpy').run_path({str(_FOLDER / f'{module}.py')!r})"
        load = f"if not hasattr(torch, {module!r}):\n    torch.{module} = {run}"
        body = f"with torch.{module}['planted']({arguments}):{lines}"
        return replace(program, setup=f"{load}\n{program.setup}", body=body)


@cache
def cases() -> dict[str, Case]:
    """Those whose name is a function or class of torch that a fault can be planted in."""
    found = {pair.case.name: pair.case for pair in all_pairs() if pair.target == "torch"}
    return {
        name: case
        for name, case in found.items()
        if name.startswith("torch.")
        and case.policy.values
        and (is_class(name) or not (case.signature.inputs or case.has_weights))
    }


@cache
def worker() -> Worker:
    return Worker("torch", sys.executable)


def names_in(part: int, parts: int) -> list[str]:
    """Part 0 is for scoring, and the others are for distilling."""
    return [name for name in cases() if stable_hash(name) % parts == part]


def planted_in(reference: Reference) -> Iterator[tuple[Mutant, Trials | None]]:
    """The mutants that count, each with the trials of its phase."""
    space = reference.space
    singles = [s.call for s in dict.fromkeys(space.singles.values()) if s.is_ordinary]
    for mutant in () if reference.installed.is_property else mutants(reference):
        side = Faulty(**vars(reference.side), mutant=mutant)
        probes = singles if mutant.if_it_shows else [mutant.probe] * bool(mutant.probe)
        if not probes or any(_shows(probe, reference, side) for probe in probes):
            yield mutant, trials_for(mutant.phase, Trials(reference, side, worker()))


def is_caught(mutant: Mutant, trials: Trials | None, inputs: Collection[Input]) -> bool:
    phases = ([i.sample for i in inputs if i.phase == phase] for phase in ("forward", "backward"))
    return _catches(mutant, trials, *phases)


def try_mutants(name: str) -> list[tuple[Mutant, bool, bool]]:
    """With whether the plan catches each, and whether the corpus does."""
    space = Space(cases()[name], 0)
    reference = Reference(space, name, worker())
    sound = Trials(reference, reference.side, worker())
    Search(space, sound).run_plan(Depth.FULL)
    plan = list(sound.verdicts), gradient_samples(sound, Depth.FULL)
    corpus = Corpus(space).whole
    return [
        (replace(m, probe=None), _catches(m, trials, *plan), is_caught(m, trials, corpus))
        for m, trials in planted_in(reference)
    ]


def _catches(
    mutant: Mutant, trials: Trials | None, forward: list[Sample], backward: list[Sample]
) -> bool:
    if trials is None or isinstance(trials, Initial):
        return bool(trials and trials.divergence())
    if _differs(trials, forward if mutant.phase == "forward" else backward):
        return True
    # Some arguments act on the gradient alone.
    is_of_argument = mutant.fault in ("ignores", "default")
    return is_of_argument and _differs(trials_for("backward", trials), backward)


def _differs(trials: Trials | None, samples: Collection[Sample]) -> bool:
    return trials is not None and any(trials.verdict(sample).differences for sample in samples)


def _shows(probe: Call, reference: Reference, faulty: Faulty) -> bool:
    """By the bytes, not by the oracle, which is under test too."""
    assert faulty.mutant
    write = {
        "forward": lambda side: side.program(probe, seed=1),
        "backward": lambda side: side.backward(probe, reference.differentiable),
        "initial": lambda side: side.initial(probe, seed=1),
    }[faulty.mutant.phase]
    ours, theirs = (worker().run(write(side)) for side in (reference.side, faulty))
    if not (isinstance(ours, Returned) and isinstance(theirs, Returned)):
        return False
    return _bytes(ours.output) != _bytes(theirs.output)


def _bytes(output: Output) -> object:
    if output.items is not None:
        return [_bytes(item) for item in output.items.values()]
    return output.text if output.data is None else (output.data + 0).tobytes()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--one-in", type=int, default=1, help="only a fixed sample of the cases")
    parser.add_argument("--api", action="append", help="only the cases that match (globs)")
    options = parser.parse_args()
    names = [
        name
        for name in names_in(0, options.one_in)
        if any(fnmatchcase(name, glob) for glob in options.api or ["*"])
    ]
    planted: Counter[str] = Counter()
    caught: Counter[str] = Counter()
    by_corpus = by_either = 0
    with ProcessPoolExecutor(automatic_jobs()) as processes:
        for name, outcomes in zip(names, processes.map(try_mutants, names), strict=True):
            family = cases()[name].family.partition(".")[0]
            for mutant, is_planned, is_checked in outcomes:
                groups = [
                    f"fault: {mutant.fault}",
                    f"family: {family}",
                    "total",
                ]
                planted.update(groups)
                caught.update(groups * is_planned)
                by_corpus += is_checked
                by_either += is_checked or is_planned
            if survivors := [
                f"{m.fault} {m.detail or ''}" for m, found, _ in outcomes if not found
            ]:
                print(f"survived in {name}: {'; '.join(survivors)}", flush=True)
    for group in sorted(planted):
        print(
            f"{group}: {caught[group]} of {planted[group]} ({caught[group] / planted[group]:.1%})"
        )
    print(f"the corpus alone: {by_corpus} of the {by_either} that the full profile catches")
    is_weak = caught["total"] < GOAL * planted["total"] or by_corpus < CORPUS_GOAL * by_either
    return int(not planted or is_weak)


if __name__ == "__main__":
    sys.exit(main())
