"""What is known of the other pairs of an operation, whose kernel a pair may share."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from opdiff.catalogue.model import Pair
from opdiff.catalogue.pairs import select_pairs
from opdiff.record.baseline import Identity, PairKey
from opdiff.record.library import SHIPPED, nearest_baselines
from opdiff.record.model import KnownFinding
from opdiff.record.observed import Reader


class Siblings:
    """Reads only a shipped baseline, so that accepting a run does not change the next one."""

    def __init__(self, identity: Identity, open_baseline: Callable[[Path, str], Reader]) -> None:
        nearest = nearest_baselines(identity, SHIPPED)
        self._read = open_baseline(nearest[0][0], identity.target) if nearest else None
        self._groups: dict[str, set[PairKey]] = defaultdict(set)
        for row in select_pairs([identity.target]):
            # A recipe's findings are ours, not a kernel's.
            if row.target_api:
                self._groups[row.group].add((row.torch_api, row.target_api))

    def findings(self, pair: Pair) -> list[KnownFinding]:
        if self._read is None:
            return []
        keys = self._groups[pair.group] - {(pair.torch_api, pair.target_api)}
        known = self._read(api for api, _ in keys).pairs
        return [finding for key in sorted(keys & known.keys()) for finding in known[key].findings]
