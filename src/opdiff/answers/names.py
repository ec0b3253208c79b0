"""From the name that a user typed to torch's APIs."""

import difflib
from collections.abc import Iterable

from opdiff.errors import OpdiffError
from opdiff.record.model import PairKey

SHORT_FORMS = {
    "F": "torch.nn.functional",
    "nn": "torch.nn",
    "T": "torchvision.transforms",
    "ms": "mindspore",
    "x": "torch.Tensor",
    "tensor": "torch.Tensor",
}
"""By the first part of a dotted name."""
OPERATORS = {
    sign: f"torch.Tensor.__{name}__"
    for sign, name in zip(
        [
            "+",
            "-",
            "*",
            "/",
            "//",
            "%",
            "**",
            "@",
            "&",
            "|",
            "^",
            "~",
            "==",
            "!=",
            "<",
            "<=",
            ">",
            ">=",
            "[]",
            "+=",
            "-=",
            "*=",
            "/=",
        ],
        [
            "add",
            "sub",
            "mul",
            "truediv",
            "floordiv",
            "mod",
            "pow",
            "matmul",
            "and",
            "or",
            "xor",
            "invert",
            "eq",
            "ne",
            "lt",
            "le",
            "gt",
            "ge",
            "getitem",
            "iadd",
            "isub",
            "imul",
            "itruediv",
        ],
        strict=True,
    )
}
_MOST_MATCHES = 6


def resolve(typed: str, keys: Iterable[PairKey]) -> list[str]:
    """Either side's name, whole or without its first parts."""
    apis_of: dict[str, set[str]] = {}
    for torch_api, target_api in keys:
        for name in filter(None, (torch_api, target_api)):
            apis_of.setdefault(name, set()).add(torch_api)
    name = OPERATORS.get(typed.strip(), typed.partition("(")[0].strip())
    first, dot, rest = name.partition(".")
    whole = f"{SHORT_FORMS[first]}.{rest}" if dot and first in SHORT_FORMS else name
    endings = [known for known in apis_of if known.endswith(f".{name}")]
    for found in (
        [known for known in (whole, f"torch.{name}") if known in apis_of][:1],
        [known for known in endings if known.startswith("torch")],
        endings,
    ):
        apis = sorted({api for known in found for api in apis_of[known]}, key=_plainest)
        if len(apis) > _MOST_MATCHES and len(found) > 1:
            raise OpdiffError(f"{typed!r} could be any of {', '.join(apis)}")
        if apis:
            return apis
    near = _near(whole, list(apis_of))
    hint = f"did you mean {', '.join(near)}?" if near else "give a name such as torch.gather"
    raise OpdiffError(
        f"{typed!r} is not an API that opdiff knows, so nothing is known of it; {hint}"
    )


def target_named(typed: str) -> list[str]:
    """Who asks about a target's API asks about that target."""
    first = typed.strip().partition(".")[0]
    return [target for target in ("mindspore", "paddle") if target == SHORT_FORMS.get(first, first)]


def _near(name: str, known: list[str]) -> list[str]:
    by_last: dict[str, list[str]] = {}
    for other in known:
        by_last.setdefault(other.rpartition(".")[2].lower(), []).append(other)
    lasts = difflib.get_close_matches(name.rpartition(".")[2].lower(), by_last, n=3, cutoff=0.75)

    def distance(other: str) -> float:
        return -difflib.SequenceMatcher(
            None, name if "." in name else f"torch.{name}", other
        ).ratio()

    return sorted((other for last in lasts for other in by_last[last]), key=distance)[:4]


def _plainest(api: str) -> tuple[int, str]:
    return len(api), api
