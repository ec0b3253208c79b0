"""A pytest plugin that makes each search try ten times its samples.

A plan is a covering array, with no count to turn up. So every sample that a search has tried is
drawn again with nine other seeds, and is judged and kept like any other.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any
from unittest.mock import patch

import pytest

from opdiff.search.search import Search

TIMES = 10
_run_samples = Search.run_samples


def _multiplied(step: Callable[..., None]) -> Callable[..., None]:
    def run(search: Search, *arguments: Any) -> None:
        step(search, *arguments)
        space = search.space
        recipes = [sample.recipe for sample in search.trials.verdicts if sample.offered]
        seeds = range(space.seed, space.seed + TIMES)
        _run_samples(search, (space.sample(replace(r, seed=s)) for s in seeds for r in recipes))

    return run


def pytest_configure(config: pytest.Config) -> None:
    for change in (
        patch.object(Search, "run_plan", _multiplied(Search.run_plan)),
        patch.object(Search, "run_samples", _multiplied(Search.run_samples)),
    ):
        change.start()
        config.add_cleanup(change.stop)
