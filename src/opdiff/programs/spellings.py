"""The two ways to write a call: bound to an API's parameters, or from a template."""

import ast
import re
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import takewhile

from opdiff.catalogue.forms import is_method
from opdiff.catalogue.model import Case, Host
from opdiff.catalogue.signature import Signature
from opdiff.inputs.values import Call, Spread
from opdiff.programs.helpers import helper
from opdiff.programs.keywords import with_keywords
from opdiff.programs.literals import Literals

_SUBSCRIPT = re.compile(r"\[\$(\w+)\]")

helper("""
def $lib_blank(result):
    return tuple(map($lib_blank, result)) if isinstance(result, tuple) else $lib.zeros_like(result)
""")


@dataclass(frozen=True)
class Bound:
    """A plain call of `api`. Every argument is passed, whether or not the API knows it."""

    signature: Signature
    api: str
    renames: Mapping[str, str] = field(default_factory=dict)
    positions: tuple[str, ...] = ()
    """The API's positional parameters, if known. An argument out of place goes by keyword."""
    is_property: bool = False
    built: str = "apply"
    """The variable that holds a layer or transform."""
    host: Host = field(default=Host(), repr=False)
    guessed: tuple[str, ...] = ()
    """The renames of a pair that its table calls a drop-in, so that a porter would not know."""

    def write(self, call: Call, literals: Literals) -> list[str]:
        """Source lines, the last of which is the result's expression."""
        return _placed(self.host, self._lines, call, literals)

    def template(self, call: Call) -> str:
        """For readers: the call over torch's names. Of a layer, only what builds it."""
        texts = {n: f"*{n}" if isinstance(x, Spread) else n for n, x in call.arguments.items()}
        positional, keywords = self._passed(call, texts)
        if any(parameter.name not in texts for parameter in self.signature.parameters):
            keywords.append("**options")
        callee = self._callee(positional)
        return callee if self.is_property else f"{callee}({', '.join(positional + keywords)})"

    def _callee(self, positional: list[str]) -> str:
        """A method takes its receiver out of the arguments."""
        is_own = is_method(self.api)
        return f"{positional.pop(0)}.{self.api.rpartition('.')[2]}" if is_own else self.api

    def _lines(self, call: Call, literals: Literals) -> list[str]:
        texts = {name: literals.write(name, value) for name, value in call.arguments.items()}
        positional, keywords = self._passed(call, texts)
        callee = self._callee(positional)
        # torch's property takes no `out=`, and must raise rather than vouch for such a call.
        if self.is_property and not (call.manner.has_out and literals.framework == "torch"):
            return [callee]
        expression = f"{callee}({', '.join(positional + keywords)})"
        if call.manner.has_out:
            filling = f"{callee}({', '.join([*positional, *keywords, 'out=out'])})"
            return [f"out = {literals.framework}_blank({expression})", filling, "out"]
        if self.signature.inputs is None:
            return [expression]
        # After an input that is left out, the others go by keyword.
        first = list(takewhile(texts.__contains__, self.signature.inputs))
        later = [name for name in self.signature.inputs[len(first) :] if name in texts]
        named = (f"{self.renames.get(name, name)}={texts[name]}" for name in later)
        inputs = ", ".join([*(texts[name] for name in first), *named])
        return [f"{self.built} = {expression}", f"{self.built}({inputs})"]

    def _passed(self, call: Call, texts: Mapping[str, str]) -> tuple[list[str], list[str]]:
        """The arguments by position and by keyword. A manner of writing is kept to the letter."""
        manner = call.manner
        positional: list[str] = []
        keywords: list[str] = []
        for parameter in self.signature.parameters:
            own, name = parameter.name, self.renames.get(parameter.name, parameter.name)
            if own in manner.by_position:
                positional.append(texts.get(own, str(parameter.default)))
            elif own in texts and own in manner.by_keyword:
                keywords.append(f"{own if own in self.guessed else name}={texts[own]}")
            elif own in texts:
                fits = name not in self.positions or self.positions.index(name) == len(positional)
                forced = parameter.positional_only or isinstance(call.arguments[own], Spread)
                is_receiver = not positional and is_method(self.api)
                is_in_place = parameter.by_position and (fits or manner.by_position)
                if forced or is_receiver or (is_in_place and not keywords):
                    positional.append(texts[own])
                else:
                    keywords.append(f"{name}={texts[own]}")
        return positional, keywords


@dataclass(frozen=True)
class Templated:
    """Code over torch's parameter names. An argument that was left out has torch's default."""

    signature: Signature
    code: str
    host: Host = field(default=Host(), repr=False)

    def write(self, call: Call, literals: Literals) -> list[str]:
        return _placed(self.host, self._lines, call, literals)

    def template(self, call: Call) -> str:
        """For readers: the code, with the keywords that this call has."""
        code = with_keywords(self.code, self.signature, frozenset(call.arguments))
        return _SUBSCRIPT.sub(r"[\1]", code)

    def _lines(self, call: Call, literals: Literals) -> list[str]:
        template = with_keywords(self.code, self.signature, frozenset(call.arguments))
        code = _SUBSCRIPT.sub(
            lambda match: f"[{literals.subscript(match[1], call.arguments[match[1]])}]", template
        )
        mentioned = set(re.findall(r"(?<![\w.$])\w+", template))
        defaults = {parameter.name: parameter.default for parameter in self.signature.parameters}
        lines = []
        for name in self.signature.names:
            if name in mentioned:
                given = name in call.arguments
                text = literals.write(name, call.arguments[name]) if given else defaults.get(name)
                if text != name:
                    lines.append(f"{name} = {text}")
        return lines + list(_lines_of(code))


Spelling = Bound | Templated


def _placed(
    host: Host, write: Callable[[Call, Literals], list[str]], call: Call, literals: Literals
) -> list[str]:
    is_whole = host.when(call)
    literals.on_host = call.arguments.keys() if is_whole else host.arguments
    *lines, expression = write(call, literals)
    if not is_whole:
        return [*lines, expression]
    body = textwrap.indent("\n".join([*lines, f"return {expression}"]), " " * 8)
    return ["def on_host():", '    with torch.device("cpu"):', *body.splitlines(), "on_host()"]


@lru_cache(maxsize=1024)
def _lines_of(code: str) -> tuple[str, ...]:
    """The last item is the whole final expression, which can then stand inside another."""
    lines, last = code.splitlines(), ast.parse(code).body[-1]
    expression = "\n".join(lines[last.lineno - 1 :])
    is_tuple = isinstance(last, ast.Expr) and isinstance(last.value, ast.Tuple)
    return (*lines[: last.lineno - 1], f"({expression})" if is_tuple else expression)


def naming(code: str, api: str) -> str:
    """Fill in `$api`, and `$name`, its last part. For a method, `$api(x, y)` is `x.name(y)`."""
    name = api.rpartition(".")[2]
    if is_method(api):
        code = re.sub(r"\$api\(\s*(\w+)(?:,\s*|(?=\)))", rf"\1.{name}(", code)
    return code.replace("$api", api).replace("$name", name)


def built_name(case: Case) -> str:
    return "layer" if case.has_weights or case.uses else "apply"


def verbatim(case: Case, api: str, framework: str, is_property: bool = False) -> Spelling:
    """The call as it is written for torch, under the name `api`."""
    host = case.host if framework == "torch" else Host()
    if case.script:
        return Templated(case.signature, naming(case.script.replace("$lib", framework), api), host)
    return Bound(case.signature, api, is_property=is_property, built=built_name(case), host=host)
