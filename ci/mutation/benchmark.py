"""Plants general faults in torch, and counts those that the `ci` plan's samples catch.

Exits with 1 if fewer than 95% are caught.
"""

import argparse
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from mutants import Mutant, mutants

from opdiff.catalogue.model import Case
from opdiff.catalogue.pairs import all_pairs
from opdiff.findings.reference import Reference
from opdiff.findings.search import Search
from opdiff.findings.trials import Trials
from opdiff.inputs.stream import stable_hash
from opdiff.inputs.values import Call
from opdiff.plan.covering import Depth
from opdiff.plan.space import Space
from opdiff.programs.program import Program
from opdiff.programs.side import Side
from opdiff.run.capacity import automatic_jobs
from opdiff.workers.outcomes import Output, Returned
from opdiff.workers.worker import Worker

GOAL = 0.95
_FAULTS = Path(__file__).resolve().with_name("faults.py")
_RUN_FAULTS = f"__import__('runpy').run_path({str(_FAULTS)!r})"


@dataclass(frozen=True)
class Faulty(Side):
    mutant: Mutant | None = None

    def program(self, call: Call, draws: int = 0, seed: int = 0) -> Program:
        assert self.mutant
        program = super().program(call, draws, seed)
        names = self.spelling.signature.names
        arguments = f"{self.api!r}, {names}, {self.mutant.fault!r}, {self.mutant.detail!r}"
        lines = "".join(f"\n    {line}" for line in program.body.splitlines())
        load = f"if not hasattr(torch, 'faults'):\n    torch.faults = {_RUN_FAULTS}"
        body = f"with torch.faults['planted']({arguments}):{lines}"
        return replace(program, setup=f"{load}\n{program.setup}", body=body)


@cache
def cases() -> dict[str, Case]:
    """Those of functions. A layer's or transform's call is not a call of its name."""
    found = {pair.case.name: pair.case for pair in all_pairs() if pair.target == "torch"}
    return {
        name: case
        for name, case in found.items()
        if case.signature.inputs is None and case.policy.values and name.startswith("torch.")
    }


@cache
def worker() -> Worker:
    return Worker("torch", sys.executable)


def try_mutants(name: str) -> list[tuple[Mutant, bool]]:
    space = Space(cases()[name], 0)
    reference = Reference(space, name, worker())
    if reference.installed.is_property:
        return []
    sound = Trials(reference, reference.side, worker())
    Search(space, sound).run_plan(Depth.FULL)
    outcomes = []
    for mutant in mutants(space):
        side = Faulty(**vars(reference.side), mutant=mutant)
        if mutant.probe is None or _shows(mutant.probe, reference.side, side):
            trials = Trials(reference, side, worker())
            caught = any(trials.verdict(sample).differences for sample in sound.verdicts)
            outcomes.append((replace(mutant, probe=None), caught))
    return outcomes


def _shows(probe: Call, sound: Side, faulty: Side) -> bool:
    """By the bytes, not by the oracle, which is under test too."""
    seeded = (side.program(probe) for side in (sound, faulty))
    ours, theirs = (
        worker().run(replace(program, setup=f"{program.setup}\ntorch.manual_seed(1)"))
        for program in seeded
    )
    if not (isinstance(ours, Returned) and isinstance(theirs, Returned)):
        return False
    return _bytes(ours.output) != _bytes(theirs.output)


def _bytes(output: Output) -> object:
    if output.items is not None:
        return [_bytes(item) for item in output.items.values()]
    return output.text if output.data is None else output.data.tobytes()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--one-in", type=int, default=1, help="only a fixed sample of the cases")
    parser.add_argument("--api", action="append", help="only the cases that match (globs)")
    options = parser.parse_args()
    names = [
        name
        for name in cases()
        if stable_hash(name) % options.one_in == 0
        and any(fnmatchcase(name, glob) for glob in options.api or ["*"])
    ]
    planted: Counter[str] = Counter()
    caught: Counter[str] = Counter()
    with ProcessPoolExecutor(automatic_jobs()) as processes:
        for name, outcomes in zip(names, processes.map(try_mutants, names), strict=True):
            for mutant, is_caught in outcomes:
                groups = [f"fault: {mutant.fault}", f"family: {cases()[name].family}", "total"]
                planted.update(groups)
                caught.update(groups * is_caught)
            if survivors := [f"{m.fault} {m.detail or ''}" for m, found in outcomes if not found]:
                print(f"survived in {name}: {'; '.join(survivors)}", flush=True)
    for group in sorted(planted):
        print(
            f"{group}: {caught[group]} of {planted[group]} ({caught[group] / planted[group]:.1%})"
        )
    return int(not planted or caught["total"] < GOAL * planted["total"])


if __name__ == "__main__":
    sys.exit(main())
