"""Makes code over torch's parameter names into a snippet that runs as it is."""

import ast
import builtins
import keyword
import re
import symtable
import textwrap
from collections.abc import Iterator, Mapping

from opdiff.catalogue.fix_library import import_line
from opdiff.catalogue.forms import is_method
from opdiff.catalogue.signature import Signature, parse_signature
from opdiff.errors import CaseError
from opdiff.record.model import PairResult

_MODULES = "collections functools io math random mindspore paddle torch torchvision"
_IMPORTS = {
    **{name: f"import {name}" for name in _MODULES.split()},
    "np": "import numpy as np",
    "Image": "from PIL import Image",
}
_OPTIONS = "options"
"""In a template, the arguments that the plainest call leaves out."""


def entry_snippet(torch_api: str, entry: str) -> str:
    if not is_method(torch_api):
        return import_line(entry)
    method, function = (name.rpartition(".")[2] for name in (torch_api, entry))
    return f"{import_line(entry)}  # x.{method}(...) is {function}(x, ...)"


def native_snippet(pair: PairResult) -> str:
    """Of a scenario, whose code is a test of ours, it gives only the name."""
    # A record without a signature has kept only its plainest call.
    code = pair.template if pair.signature else pair.call.replace("result = ", "")
    if not code and pair.recipe:
        code = pair.recipe.code
    if snippet := pair.snippet or (code and completed(code, pair, pair.renames)):
        return snippet
    if not pair.target_api:
        return ""
    return f"{_import_of(pair.target_api)}\n\n{_name_of(pair.torch_api)} = {pair.target_api}"


def completed(code: str, pair: PairResult, renames: Mapping[str, str] = {}) -> str:
    """A function with its imports. Empty if the code needs a helper of our tests."""
    try:
        signature = parse_signature(pair.signature or "()")
        body = _body(code, signature)
        free = set(_free_names(body, signature))
    except (SyntaxError, CaseError):
        return ""
    imports = {pair.target_api.partition(".")[0]: _import_of(pair.target_api), **_IMPORTS}
    names = free - (imports.keys() - set(signature.names))
    strangers = names - {*signature.names, _OPTIONS}
    if any(pair.signature or re.search(rf"\b{name}\(", body) for name in strangers):
        return ""
    parameters = ", ".join(_parameters(names, signature, body))
    used = (free - names) | {name for name in imports if f"={name}." in parameters}
    later = [f"{old} is {new}" for old, new in renames.items() if old not in names]
    if later and _OPTIONS in names:
        body = f"# Among the options, {', '.join(later)}.\n{body}"
    function = f"def {_name_of(pair.torch_api)}({parameters}):\n{textwrap.indent(body, '    ')}"
    return "\n\n\n".join(filter(None, ["\n".join(sorted(imports[n] for n in used)), function]))


def _body(code: str, signature: Signature) -> str:
    """It returns the result, or a layer that is called just as torch's is."""
    last = ast.parse(code).body[-1]
    if not isinstance(last, ast.Expr):
        raise SyntaxError("the code must end in an expression")
    value = last.value
    if isinstance(value, ast.Call) and signature.inputs and not value.keywords:
        given = tuple(map(ast.unparse, value.args))
        is_layer = isinstance(value.func, ast.Name | ast.Call)
        value = value.func if is_layer and given == signature.inputs[: len(given) or 1] else value
    return "\n".join([*code.splitlines()[: last.lineno - 1], f"return {ast.unparse(value)}"])


def _free_names(body: str, signature: Signature) -> Iterator[str]:
    """A parameter counts also where the code assigns to it, or where a builtin has its name."""
    source = f"def snippet():\n{textwrap.indent(body, '    ')}"
    (function,) = symtable.symtable(source, "snippet", "exec").get_children()
    yield from (s.get_name() for s in function.get_symbols() if s.get_name() in signature.names)
    scopes = [function]
    for scope in scopes:
        scopes += scope.get_children()
        for name in (symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global()):
            if name in (*signature.names, "input") or not hasattr(builtins, name):
                yield name


def _parameters(names: set[str], signature: Signature, body: str) -> Iterator[str]:
    """In torch's order, and with its defaults wherever no required one follows."""
    known = [name for name in signature.names if name in names]
    ordered = [*known, *sorted(names - {*known, _OPTIONS}, key=body.index)]
    defaults = {} if _OPTIONS in names else {p.name: p.default for p in signature.parameters}
    for at, name in enumerate(ordered):
        if name == ordered[-1] and re.search(rf"[(\s]\*{name}(, \*\*\w+)?\)$", body):
            yield f"*{name}"
        elif all(defaults.get(later) for later in ordered[at:]):
            yield f"{name}={defaults[name]}"
        else:
            yield name
    if _OPTIONS in names:
        yield f"**{_OPTIONS}"


def _import_of(api: str) -> str:
    """A team's own operator needs its module, and a framework only itself."""
    root = api.partition(".")[0]
    return _IMPORTS.get(root, f"import {api.rpartition('.')[0]}")


def _name_of(api: str) -> str:
    name = api.rpartition(".")[2]
    name = name.strip("_") if name.endswith("__") else name
    return f"{name}_" if keyword.iskeyword(name) or hasattr(builtins, name) else name
