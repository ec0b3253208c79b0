"""A case's torch signature, which says how each argument is passed."""

import ast
import re
from dataclasses import dataclass
from functools import cached_property

from opdiff.errors import CaseError


@dataclass(frozen=True)
class Parameter:
    name: str
    default: str | None
    """torch's default as source text; None if the parameter is required."""
    positional_only: bool = False

    @property
    def by_position(self) -> bool:
        return self.positional_only or self.default is None


@dataclass(frozen=True)
class Signature:
    text: str
    parameters: tuple[Parameter, ...]
    inputs: tuple[str, ...] | None
    """For a layer or transform, the arguments of the second call."""

    @cached_property
    def names(self) -> tuple[str, ...]:
        return (*(parameter.name for parameter in self.parameters), *(self.inputs or ()))


def parse_signature(text: str) -> Signature:
    """Read "(input, dim=None)", or "(reduction='mean')(input, target)" for a layer.

    Required parameters and those before `/` are passed by position, the others by keyword.
    A required parameter after an optional one is written `name=...`.
    """
    groups = re.fullmatch(r"\((.*?)\)(?:\(([\w, ]*)\))?", text)
    try:
        if not groups:
            raise SyntaxError("expected parentheses")
        function = ast.parse(f"def f({groups[1]}): pass").body[0]
    except SyntaxError as error:
        raise CaseError(f"cannot read the signature {text!r}: {error.msg}") from error
    assert isinstance(function, ast.FunctionDef)
    spec = function.args
    names = [argument.arg for argument in (*spec.posonlyargs, *spec.args)]
    defaults = ["..."] * (len(names) - len(spec.defaults)) + [*map(ast.unparse, spec.defaults)]
    parameters = tuple(
        Parameter(name, None if default == "..." else default, at < len(spec.posonlyargs))
        for at, (name, default) in enumerate(zip(names, defaults, strict=True))
    )
    inputs = None if groups[2] is None else tuple(re.findall(r"\w+", groups[2]))
    return Signature(text, parameters, inputs)
