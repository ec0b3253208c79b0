"""Which counterpart a traced call is judged by."""

import copy
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from opdiff.answers.standing import best_first
from opdiff.answers.stored import newest_for_each
from opdiff.catalogue.fix_library import is_written_for, package_of
from opdiff.catalogue.model import Pair
from opdiff.catalogue.pairs import all_pairs
from opdiff.inputs.choices import Sample
from opdiff.inputs.values import Spread
from opdiff.record.baseline import BaselineFile
from opdiff.record.library import nearest_baselines
from opdiff.run.preflight import Run


def baselines_for(run: Run, target: str) -> list[BaselineFile]:
    """The nearest last."""
    nearest = nearest_baselines(run.identity(target), Path(run.settings.baselines))
    return [BaselineFile(path) for path, _ in reversed(nearest)]


def counterparts(run: Run, target: str, apis: Collection[str]) -> dict[str, list[Pair]]:
    """By torch API: the one that `explain` advises, the others, and last the library's."""
    found: dict[str, list[Pair]] = defaultdict(list)
    version = run.environments[target].version
    is_current = is_written_for(target, version)
    for pair in all_pairs():
        can_run = is_current if package_of(pair.target_api) else pair.target_api or pair.port.call
        if pair.target == target and can_run:
            found[pair.torch_api].append(pair.of_version(version))
    for api, column in newest_for_each(baselines_for(run, target), apis).items():
        ranked = best_first(column.by_api.get(api, []))
        ranks = {pair.target_api: rank for rank, pair in enumerate(ranked)}
        found[api].sort(key=lambda pair: (ranks.get(pair.target_api, len(ranks)), not pair.claims))
        found[api].sort(key=lambda pair: bool(package_of(pair.target_api)))
    return found


def as_prescribed(sample: Sample, pair: Pair) -> Sample:
    """A page that documents a difference has `f(0, 2, 1)` written as `f((0, 2, 1))`."""
    packed = {
        name: value.items
        for name, value in sample.call.arguments.items()
        if isinstance(value, Spread) and all(type(item) is int for item in value.items)
    }
    if not packed or {claim.claim for claim in pair.claims} != {"differs"}:
        return sample
    call = copy.copy(sample.call)
    call.arguments = call.arguments | packed
    return Sample(call, sample.recipe)
