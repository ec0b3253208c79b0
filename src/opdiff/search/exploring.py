"""The nightly profile: Hypothesis drives a case's generator and shrinks what it finds."""

import tempfile
from collections.abc import Callable, Mapping

import hypothesis
from hypothesis import strategies
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import Flaky

from opdiff.inputs.choices import Choice, Recipe, Sample, Source
from opdiff.inputs.stream import stable_hash
from opdiff.search.space import Space

_FREE_ELEMENTS = 12
_GROWTH = 8


class _Found(Exception):
    pass


class _Explorer(Source):
    """Every strategy shrinks towards what the `ci` plan would have drawn."""

    def __init__(self, data: strategies.DataObject, seed: int) -> None:
        super().__init__(Recipe(seed + data.draw(strategies.integers(0, 999))))
        self._data = data

    def choose(self, choice: Choice, made: Mapping[str, str]) -> str:
        valid = [label for label in choice.labels if label not in choice.invalid]
        # Half the time the plainest, or nearly every sample would be NaN, empty or rejected.
        return self._data.draw(strategies.sampled_from(valid[:1] * len(valid) + valid))

    def size(self, name: str, usual: int, least: int) -> int:
        return usual + self._data.draw(strategies.integers(0, _GROWTH))

    def elements(self, name: str, low: float, high: float) -> tuple[float, ...]:
        numbers = strategies.floats(low, high)
        return tuple(self._data.draw(strategies.lists(numbers, max_size=_FREE_ELEMENTS)))


def explore(
    space: Space, is_new: Callable[[Sample], bool], examples: int, attempt: int
) -> Sample | None:
    """The simplest sample found for which `is_new` holds."""
    found: list[Sample] = []

    @hypothesis.seed(stable_hash(f"{space.case.name}/{space.seed}/{attempt}"))
    @hypothesis.settings(
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        phases=(hypothesis.Phase.generate, hypothesis.Phase.shrink),
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(strategies.data())
    def search(data: strategies.DataObject) -> None:
        sample = space.generate(_Explorer(data, space.seed))
        if is_new(sample):
            found.append(sample)
            raise _Found

    # Hypothesis would otherwise leave a cache folder in the user's working directory.
    with tempfile.TemporaryDirectory() as home:
        set_hypothesis_home_dir(home)
        try:
            search()
        except (_Found, Flaky):
            return found[-1]
        finally:
            set_hypothesis_home_dir(None)
    return None
