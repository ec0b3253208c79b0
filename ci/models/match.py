"""Prints how many calls of the held-out architectures match a sample of the corpus.

A match has the same API, spelling, dtypes and kinds of arguments. The file comes from
`ci/models/record.py --held-out FILE`. It fails below 95%.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from opdiff.catalogue.pairs import all_pairs
from opdiff.check.corpus import Corpus
from opdiff.check.model_calls import ModelCall, as_call, read_calls
from opdiff.inputs.values import Call, Spread, Tensor
from opdiff.search.space import Space


def kind(value: Any) -> Any:
    if isinstance(value, list | tuple | Spread):
        return type(value), frozenset(map(kind, getattr(value, "items", value)))
    return value.dtype if isinstance(value, Tensor) else type(value)


def outline(call: Call) -> Any:
    kinds = frozenset((name, kind(value)) for name, value in call.arguments.items())
    return call.manner.by_position, call.manner.by_keyword, kinds


def main() -> int:
    cases = {pair.torch_api: pair.case for pair in all_pairs()}
    by_api: dict[str, list[ModelCall]] = defaultdict(list)
    for call in read_calls(Path(sys.argv[1])):
        by_api[call.api].append(call)
    made, distinct, missed = Counter[bool](), Counter[bool](), Counter[str]()
    for api, calls in by_api.items():
        corpus = Corpus(Space(cases[api], 0)) if api in cases else None
        inputs = [*corpus.whole, *corpus.of_models(api)] if corpus else []
        known = {outline(item.sample.call) for item in inputs}
        for recorded in calls:
            call = as_call(recorded, corpus.space) if corpus else None
            matches = call is not None and outline(call) in known
            made[matches] += recorded.made
            distinct[matches] += 1
            missed[api] += not matches
    print("Without a match:", dict(+missed))
    for name, counts in (("calls", made), ("distinct calls", distinct)):
        print(f"{counts[True]:,} of {counts.total():,} {name}: {counts[True] / counts.total():.1%}")
    return distinct[True] < 0.95 * distinct.total()


if __name__ == "__main__":
    sys.exit(main())
