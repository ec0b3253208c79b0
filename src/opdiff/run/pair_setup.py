"""What every step of one pair's run works with."""

from dataclasses import dataclass
from functools import cached_property

from opdiff.catalogue.model import Pair
from opdiff.check.corpus import Corpus
from opdiff.check.expectations import Known
from opdiff.record import outcomes
from opdiff.record.model import PairResult
from opdiff.run.entries import blank_result
from opdiff.search.pair_search import SearchOptions
from opdiff.search.reference import Reference
from opdiff.workers.pool import WorkerPool


@dataclass(frozen=True)
class PairSetup:
    pair: Pair
    corpus: Corpus
    reference: Reference
    pool: WorkerPool
    options: SearchOptions
    known: Known | None

    @cached_property
    def before(self) -> PairResult:
        """The baseline's entry, or an untested one."""
        return self.known.pair if self.known else blank_result(self.pair, "untested")

    @cached_property
    def stored(self) -> outcomes.Allowed:
        return outcomes.unpacked(self.before.outcomes)

    @property
    def is_same_build(self) -> bool:
        return bool(self.known and self.known.same_build)
