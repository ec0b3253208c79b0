"""The declarations that the modules under cases/ make."""

import inspect
import re
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product

from opdiff.catalogue.fix_library import package_of
from opdiff.catalogue.loading import OWN_PACKAGES
from opdiff.catalogue.model import Case, Generator, Host, Port
from opdiff.catalogue.policy import ROUNDING, Policy
from opdiff.catalogue.signature import parse_signature
from opdiff.catalogue.weights import Weights
from opdiff.errors import CaseError
from opdiff.inputs.values import Call, Symbol, Use

Key = tuple[str, str, str]
"""(torch API, target, target API)"""

CASES: dict[str, Case] = {}
PORTS: dict[Key, Port] = {}
EARLIER_PORTS: dict[Key, dict[str, Port]] = {}
"""For the releases before a version."""
EXCLUSIONS: dict[str, list[tuple[str, str]]] = {}
"""By torch API: (pattern of target APIs, reason)."""
BY_PROCESSOR: dict[tuple[str, str], dict[str, str]] = {}
"""By torch API and target API: the kinds of difference that depend on it, each with the reason."""
SYMBOLS: dict[str, Mapping[str, str]] = {}
OWN_MODULES: set[str] = set()
"""Those that hold a team's own operators."""
_FRAMEWORKS = ("mindspore", "paddle", "torch")


def case(
    apis: str | Sequence[str],
    signature: str,
    *,
    policy: Policy = ROUNDING,
    script: str | None = None,
    view: str | None = None,
    examples: Mapping[str, Call] | None = None,
    synonyms: Mapping[str, str | Sequence[str]] | None = None,
    forms: bool = True,
    constants: Mapping[str, str] | None = None,
    weights: bool = False,
    uses: Iterable[Use] = (),
    no_gradient: str = "",
    nightly_only: str = "",
    host_arguments: Sequence[str] = (),
    on_host: bool | Callable[[Call], bool] = False,
    no_positions: str = "",
) -> Callable[[Generator], Generator]:
    """Declare the inputs of a torch API and its aliases. Its forms and pairs are derived."""
    family = _declaring_module()
    host = Host(_names(host_arguments), on_host if callable(on_host) else lambda call: on_host)

    def declare(generator: Generator) -> Generator:
        declared = Case(
            _names(apis),
            family,
            parse_signature(signature),
            generator,
            policy,
            _code(script),
            _code(view),
            examples or {},
            {name: _names(others) for name, others in (synonyms or {}).items()},
            forms and not script,
            constants or {},
            weights,
            tuple(uses),
            no_gradient,
            nightly_only,
            host,
            no_positions,
        )
        if unknown := set(host.arguments) - set(declared.signature.names):
            raise CaseError(f"{declared.name}: {sorted(unknown)} are not in the case's signature")
        for api in declared.apis:
            if CASES.setdefault(api, declared) is not declared:
                raise CaseError(f"{api} has two cases")
            _allow_import(api)
        return generator

    return declare


def inputs_of(api: str) -> Generator:
    """The generator of a case that is declared already, for a layer that wraps the function."""
    return CASES[api].generator


def port(
    torch_apis: str | Sequence[str],
    target_apis: str | Sequence[str],
    *,
    renames: Mapping[str, str] | None = None,
    call: str | None = None,
    fix: str | None = None,
    weights: Weights | None = None,
    fix_weights: Weights | None = None,
    prescribed: str | None = None,
    before: str = "",
    target: str = "",
) -> None:
    """Say more of a pair than its claims do, or add a pair that no table lists.

    `call` and `fix` are code over torch's parameter names that ends in an expression. A target
    with `*` in it stands for every matching pair of the case, in all its forms. With `before`,
    what is given holds only for the releases before that version. `target` names the framework
    of an API in a package of the team's own.
    """
    for torch_api, target_api in product(_names(torch_apis), _names(target_apis)):
        key = (torch_api, target or _framework_of(target_api), target_api)
        if key[1] not in _FRAMEWORKS:
            raise CaseError(
                f"the port to {target_api} needs target= one of {', '.join(_FRAMEWORKS)}"
            )
        _allow_import(target_api)
        code = _code(call), _code(fix or prescribed)
        declared = Port(renames or {}, *code, weights or Weights(), fix_weights, _code(prescribed))
        _add(key, declared, before)


def recipe(torch_apis: str | Sequence[str], target: str, call: str, shown: str = "") -> None:
    """Our own code for a `composed` row, where the table names no counterpart."""
    for torch_api in _names(torch_apis):
        _add((torch_api, target, ""), Port(call=_code(call), shown=_code(shown)))


def exclude(torch_apis: str | Sequence[str], reason: str, target_api: str = "*") -> None:
    """Say why pairs cannot be compared. It is never for a pair that merely diverges."""
    for torch_api in _names(torch_apis):
        EXCLUSIONS.setdefault(torch_api, []).append((target_api, reason))


def by_processor(torch_api: str, target_api: str, kind: str, reason: str) -> None:
    """Say that the target chooses by the processor, so that a baseline from another cannot tell."""
    BY_PROCESSOR.setdefault((torch_api, target_api), {})[kind] = reason


def symbol(name: str, **spellings: str) -> Symbol:
    """A constant with its source text in each framework."""
    if SYMBOLS.setdefault(name, spellings) != spellings:
        raise CaseError(f"the symbol {name!r} is declared twice")
    return Symbol(name)


def _framework_of(api: str) -> str:
    return (package_of(api).partition(".")[2] or api.partition(".")[0]).rstrip("*")


def _allow_import(api: str) -> None:
    if _framework_of(api) not in (*_FRAMEWORKS, "torchvision"):
        if not all(map(str.isidentifier, api.split("."))) or "." not in api:
            raise CaseError(f"{api!r} is not a name of the form module.function")
        OWN_MODULES.add(api.rpartition(".")[0])


def _add(key: Key, declared: Port, before: str = "") -> None:
    if before:
        kept = EARLIER_PORTS.setdefault(key, {}).setdefault(before, declared)
    else:
        kept = PORTS.setdefault(key, declared)
    if kept is not declared:
        raise CaseError(f"{key[0]} has two ports to {key[2] or key[1]}")


def _declaring_module() -> str:
    """The family: the module being imported, whichever helper it declares through."""
    frame = inspect.currentframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    name = str(frame.f_globals["__name__"]) if frame else ""
    return re.sub(rf"^(opdiff_cases|{OWN_PACKAGES}\d+)\.", "", name)


def _names(apis: str | Sequence[str]) -> tuple[str, ...]:
    return (apis,) if isinstance(apis, str) else tuple(apis)


def _code(text: str | None) -> str | None:
    return text and textwrap.dedent(text).strip()
