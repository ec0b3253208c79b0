"""Short hashes of what a target gave, by which a later run knows the output that was accepted.

The same output on the same input has the same verdict for as long as its grounds stay: torch's
build, the calls, the case's policy and the oracle's code. So torch need not be asked again.
"""

import base64
import hashlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from opdiff import oracle
from opdiff.catalogue.model import Pair
from opdiff.inputs.choices import Sample
from opdiff.programs.helpers import helpers_of
from opdiff.record import outcomes
from opdiff.record.model import PairResult
from opdiff.search.trials import FIRST_DRAWS, Trials
from opdiff.workers.outcomes import Died, Outcome, Output, Raised

NOT_RUN = "...."
"""torch gave nothing to hold the target to."""
UNKNOWN = "????"
_LENGTH = len(NOT_RUN)
"""24 bits: one wrong output in 16 million passes for the right one."""
_SEAL = 8


def fingerprint(outcome: Outcome | None) -> str:
    if outcome is None:
        return NOT_RUN
    if isinstance(outcome, Died):
        return _hashed([b"hang" if outcome.hung else b"crash"], _LENGTH)
    if isinstance(outcome, Raised):
        return _hashed([ascii((str(outcome), outcome.in_setup)).encode()], _LENGTH)
    parts = [repr((sorted(outcome.changed), outcome.place)).encode()]
    _add(outcome.output, parts)
    return _hashed(parts, _LENGTH)


def grounds_of(pair: Pair, port: Trials, plainest: Sample, setting: str) -> str:
    """All that decides a verdict, but for the input and the target's output."""
    case, programs = pair.case, port.programs(plainest, None)
    code = [(program.setup, program.body, program.helpers) for program in programs]
    facts = (setting, case.policy, case.script, case.view, case.no_gradient, list(case.examples))
    fix, weights = pair.port.fix or "", pair.port.fix_weights
    renamed = weights.changes(port.reference.weight_names) if weights else {}
    return ascii((_oracle(), facts, code, port.side.spelling, fix, helpers_of(fix), renamed))


def sealed(fingerprints: Mapping[str, str], result: PairResult, grounds: str) -> str:
    """For `PairResult.fingerprints`."""
    keys = sorted(outcomes.unpacked(result.outcomes))
    return _seal(result, grounds) + "".join(fingerprints.get(key, UNKNOWN) for key in keys)


def unsealed(result: PairResult, grounds: str) -> dict[str, str]:
    """By an input's key. Empty if they were taken on other grounds."""
    stored = result.fingerprints
    if stored[:_SEAL] != _seal(result, grounds):
        return {}
    places = zip(
        sorted(outcomes.unpacked(result.outcomes)), range(_SEAL, len(stored), _LENGTH), strict=False
    )
    return {key: stored[start : start + _LENGTH] for key, start in places}


@cache
def _oracle() -> str:
    files = sorted(Path(oracle.__file__).parent.glob("*.py"))
    return _hashed([path.read_text(encoding="utf-8").encode() for path in files], _SEAL)


def _seal(result: PairResult, grounds: str) -> str:
    return _hashed(
        [ascii((grounds, result.status, sorted(result.outcomes.items()))).encode()], _SEAL
    )


def _add(output: Output, parts: list[bytes]) -> None:
    keys = None if output.items is None else list(output.items)
    parts.append(ascii((output.form, output.dtype, output.text, keys)).encode())
    for data in (output.data, None if output.draws is None else output.draws[:FIRST_DRAWS]):
        if data is not None:
            parts += (f"{data.dtype.str}{data.shape}".encode(), data.tobytes())
    for item in (output.items or {}).values():
        _add(item, parts)


def _hashed(parts: list[bytes], length: int) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(b"".join(parts)).digest())[:length].decode()
