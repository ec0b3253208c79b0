"""The declarations that the modules under cases/ make."""

import textwrap
from collections.abc import Callable, Mapping, Sequence

from opdiff.catalogue.model import Case, Generator, Port
from opdiff.catalogue.policy import ROUNDING, Policy
from opdiff.catalogue.signature import parse_signature
from opdiff.errors import CaseError
from opdiff.inputs.values import Call, Symbol

CASES: dict[str, Case] = {}
PORTS: dict[tuple[str, str, str], Port] = {}
SYMBOLS: dict[str, Mapping[str, str]] = {}


def case(
    apis: str | Sequence[str],
    signature: str,
    *,
    policy: Policy = ROUNDING,
    script: str | None = None,
    examples: Mapping[str, Call] | None = None,
) -> Callable[[Generator], Generator]:
    """Declare the inputs of a torch API and its aliases. Its pairs follow from the claims."""

    def declare(generator: Generator) -> Generator:
        declared = Case(
            _names(apis),
            generator.__module__.rpartition(".")[2],
            parse_signature(signature),
            generator,
            policy,
            _code(script),
            examples or {},
        )
        for api in declared.apis:
            if CASES.setdefault(api, declared) is not declared:
                raise CaseError(f"{api} has two cases")
        return generator

    return declare


def port(
    torch_apis: str | Sequence[str],
    target_api: str,
    *,
    renames: Mapping[str, str] | None = None,
    call: str | None = None,
    fix: str | None = None,
) -> None:
    """Say more of a pair than its claims do, or add a pair that no table lists.

    `call` and `fix` are code over torch's parameter names that ends in an expression.
    """
    target = target_api.partition(".")[0]
    for torch_api in _names(torch_apis):
        _add((torch_api, target, target_api), Port(renames or {}, _code(call), _code(fix)))


def recipe(torch_api: str, target: str, call: str) -> None:
    """Our own code for a `composed` row, where the table names no counterpart."""
    _add((torch_api, target, ""), Port(call=_code(call)))


def symbol(name: str, **spellings: str) -> Symbol:
    """A constant with its source text in each framework."""
    if SYMBOLS.setdefault(name, spellings) != spellings:
        raise CaseError(f"the symbol {name!r} is declared twice")
    return Symbol(name)


def _add(key: tuple[str, str, str], declared: Port) -> None:
    if PORTS.setdefault(key, declared) is not declared:
        raise CaseError(f"{key[0]} has two ports to {key[2] or key[1]}")


def _names(apis: str | Sequence[str]) -> tuple[str, ...]:
    return (apis,) if isinstance(apis, str) else tuple(apis)


def _code(text: str | None) -> str | None:
    return text and textwrap.dedent(text).strip()
