"""What is known of the other pairs of an operation, whose kernel a pair may share."""

from collections import defaultdict

from opdiff.baselines.library import SHIPPED, nearest_baseline
from opdiff.baselines.model import BaselineFile, Identity, PairKey
from opdiff.catalogue.model import Pair
from opdiff.catalogue.pairs import select_pairs
from opdiff.results.model import KnownFinding


class Siblings:
    """Reads only a shipped baseline, so that accepting a run does not change the next one."""

    def __init__(self, identity: Identity) -> None:
        nearest = nearest_baseline(identity, SHIPPED)
        self._file = BaselineFile(nearest[0]) if nearest else None
        self._groups: dict[str, set[PairKey]] = defaultdict(set)
        for row in select_pairs([identity.target]):
            # A recipe's findings are ours, not a kernel's.
            if row.target_api:
                self._groups[row.group].add((row.torch_api, row.target_api))

    def findings(self, pair: Pair) -> list[KnownFinding]:
        if self._file is None:
            return []
        keys = self._groups[pair.group] - {(pair.torch_api, pair.target_api)}
        known = self._file.read(api for api, _ in keys).pairs
        return [finding for key in sorted(keys & known.keys()) for finding in known[key].findings]
