"""The cases of the APIs that some code uses, without importing the thousand others."""

from collections.abc import Sequence
from importlib import import_module

from opdiff.answers.stored import stored_files
from opdiff.catalogue.model import Case
from opdiff.catalogue.registry import CASES
from opdiff.record.baseline import SHIPPED


class Cases:
    """torch's baseline against itself names the module of each API's case."""

    def __init__(self, own: Sequence[str] = ()) -> None:
        """`own` are the sources of `--cases`."""
        self._index = stored_files(SHIPPED, ["torch"])[-1]
        self._loaded: dict[str, Case] = {}
        if own:
            self._load_all(own)
        self.apis = self._index.apis | self._loaded.keys()

    def of(self, api: str) -> Case | None:
        if api in self._loaded:
            return self._loaded[api]
        if api in self._index.apis:
            (pair,) = self._index.read([api]).pairs.values()
            import_module(f"opdiff_cases.{pair.family}")
            self._loaded[api] = CASES[pair.operation]
        else:
            # Such as a model that only the nightly profile runs.
            self._load_all()
        return self._loaded.get(api)

    def _load_all(self, own: Sequence[str] = ()) -> None:
        from opdiff.catalogue.pairs import add_cases, all_pairs

        add_cases(tuple(own))
        self._loaded = {pair.torch_api: pair.case for pair in all_pairs()}
