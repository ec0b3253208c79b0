"""Chooses how to follow the tables on the installed version."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from opdiff.catalogue.model import Pair
from opdiff.inputs.choices import Sample
from opdiff.oracle.verdict import Aspect
from opdiff.programs.binding import Installed, candidate_ports
from opdiff.search.reference import Reference
from opdiff.search.trials import Trials
from opdiff.workers.worker import Worker


def possible_ports(
    pair: Pair, reference: Reference, worker: Worker, installed: Installed, compiles: bool = False
) -> list[Trials]:
    side = replace(reference.side, dialect=worker.dialect, api=pair.target_api, compiles=compiles)
    if side.layer and side.layer.shapes_of:
        side = replace(side, layer=replace(side.layer, weights=pair.port.weights))
    return [
        Trials(reference, replace(side, spelling=spelling), worker)
        for spelling in candidate_ports(pair, installed)
    ]


def documented_port(candidates: Sequence[Trials], samples: Collection[Sample]) -> Trials:
    """The first of those that raise least on these samples."""

    def errors(trials: Trials) -> int:
        trials.run_ahead(samples)
        return sum(Aspect.RAISES in trials.verdict(sample).differences for sample in samples)

    first, *others = candidates
    return min(candidates, key=errors) if others and errors(first) else first
