"""Finds where a file uses torch's APIs or their counterparts, and with which arguments."""

import ast
import builtins
import contextlib
import hashlib
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from opdiff.inputs import dtypes
from opdiff.inputs.values import DType
from opdiff.tools.scan.scopes import SCOPES, Scope, inside, own_nodes
from opdiff.tools.scan.sources import Unit

UNKNOWN: Any = type("Unknown", (), {"__repr__": lambda self: "?"})()
"""An argument that is no literal. It may stand inside a tuple or list."""
_ROOTS = ("torch", "torchvision", "torchaudio", "torchtext")
_INNER_MODULE = re.compile(
    r"(?:(?<=^torch\.nn)\.(?:parameter|modules(?:\.[a-z]\w+)?)"
    r"|(?:(?<=^torch\.optim)|(?<=^torch\.utils\.data)|(?<=^torchvision\.ops))\.[a-z]\w+)(?=\.\w+$)"
)
"""Where a class is defined, when its package offers it too."""
_DTYPE_ALIASES = {
    "float": "float32",
    "double": "float64",
    "half": "float16",
    "long": "int64",
    "int": "int32",
    "short": "int16",
}
_PLAIN = (
    ast.Constant,
    ast.JoinedStr,
    ast.List,
    ast.Tuple,
    ast.Set,
    ast.Dict,
    ast.ListComp,
    ast.DictComp,
    ast.SetComp,
)
_MOST_ITEMS = 32
"""Of a literal. One that is longer is data, and no option of a case."""
_TAKE_TEXT = ("to", "type")
"""The only methods of a tensor whose first argument may be a string."""


@dataclass(frozen=True)
class Usage:
    api: str
    cell: int | None
    line: int
    column: int
    end_column: int
    line_hash: str
    ignored: Sequence[list[str]]
    """What the comments on its first and last line silence. None listed means all."""
    positional: Sequence[Any] = ()
    keywords: Mapping[str, Any] = field(default_factory=dict)
    is_open: bool = False
    """Further arguments may come from elsewhere, as with `**options` or a class passed on."""
    uncertain: bool = False
    """A method, matched by its name alone."""
    call: ast.Call | None = None
    ported: str = ""
    """The target's API, where the code calls that in the place of torch's."""


@dataclass(frozen=True)
class Vocabulary:
    apis: Collection[str]
    methods: Collection[str]
    """The names of all that torch.Tensor has."""
    target: str = ""
    originals: Mapping[str, str] = field(default_factory=dict)
    """By the target's API, torch's."""

    def api_among(self, names: Sequence[str]) -> str:
        spellings = (*names, *(_INNER_MODULE.sub("", name) for name in names))
        return next((name for name in spellings if name in self.apis or name in self.originals), "")


def sets_modes(unit: Unit) -> bool:
    calls = (node.func for node in ast.walk(unit.tree) if isinstance(node, ast.Call))
    return any(isinstance(callee, ast.Attribute) and callee.attr == "train" for callee in calls)


def uses_in(units: Sequence[Unit], vocabulary: Vocabulary) -> list[Usage]:
    """A notebook's cells share one scope."""
    top = Scope()
    top.bind([unit.tree for unit in units])
    imported = {name.partition(".")[0] for name in top.names.values() if isinstance(name, str)}
    knows_torch = not imported.isdisjoint(_ROOTS)
    owner = vocabulary.target if vocabulary.target in imported and not knows_torch else "torch"
    if any(unit.is_half_converted for unit in units):
        top.names = {root: root for root in _ROOTS} | top.names
    finders = (_Finder(unit, vocabulary, owner).within([unit.tree], top) for unit in units)
    found = [use for uses in finders for use in uses]
    # Elsewhere `.split` and `.add` are hardly a tensor's.
    return found if knows_torch or not all(use.uncertain for use in found) else []


class _Finder:
    def __init__(self, unit: Unit, vocabulary: Vocabulary, owner: str) -> None:
        """`owner` is the framework whose tensors the file has."""
        self._owner = owner
        self._unit = unit
        self._vocabulary = vocabulary
        self._spent: set[ast.AST] = set()
        """Names that their parent has accounted for."""
        self._lines: dict[int, _SourceLine] = {}

    def within(self, nodes: Sequence[ast.AST], scope: Scope) -> Iterator[Usage]:
        for node in own_nodes(nodes):
            if isinstance(node, SCOPES):
                inner = Scope(scope, isinstance(node, ast.ClassDef))
                inner.bind(inside(node))
                yield from self.within(inside(node), inner)
            elif isinstance(node, ast.Call):
                yield from self._called(node, scope)
            elif isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
                api = self._vocabulary.api_among(scope.dotted(node))
                is_type = api.endswith(".Tensor") or _dtype_named(api)
                if api and node not in self._spent and not is_type:
                    yield self._use(api, node, is_open=True)
            self._spent.update(_mere_mentions(node, scope))

    def _called(self, call: ast.Call, scope: Scope) -> Iterator[Usage]:
        callee, arguments, is_open = call.func, call.args, False
        if scope.dotted(callee) == ["functools.partial"] and arguments:
            callee, arguments, is_open = arguments[0], arguments[1:], True
        self._spent.add(callee)
        names = scope.dotted(callee)
        api, uncertain = self._vocabulary.api_among(names), False
        if not api and len(names) == 1 and names[0].partition(".")[0] in _ROOTS:
            # With `import *`, any name that is not defined would look like torch's.
            api = "" if isinstance(callee, ast.Name) and hasattr(builtins, callee.id) else names[0]
        known = next(
            (at for at, a in enumerate(arguments) if isinstance(a, ast.Starred)), len(arguments)
        )
        positional = [_literal(argument, scope) for argument in arguments[:known]]
        if not api and not names and self._is_method(callee, positional, scope):
            assert isinstance(callee, ast.Attribute)
            api, uncertain = f"{self._owner}.Tensor.{callee.attr}", True
            api = api if self._owner == "torch" or api in self._vocabulary.originals else ""
            positional = [UNKNOWN, *positional]
        if api:
            keywords = {k.arg: _literal(k.value, scope) for k in call.keywords if k.arg}
            is_open |= known < len(arguments) or len(keywords) < len(call.keywords)
            yield self._use(
                api,
                callee,
                call,
                positional=positional,
                keywords=keywords,
                is_open=is_open,
                uncertain=uncertain,
            )

    def _is_method(self, callee: ast.expr, positional: Sequence[Any], scope: Scope) -> bool:
        if not isinstance(callee, ast.Attribute) or callee.attr not in self._vocabulary.methods:
            return False
        takes_text = positional and isinstance(positional[0], str) and callee.attr not in _TAKE_TEXT
        if takes_text or callee.attr == "values":
            return False
        match scope.value_of(callee.value)[0]:
            case ast.Name(id="self" | "cls"):
                return False
            case ast.Call(func=ast.Name(id=maker)) if hasattr(builtins, maker):
                return maker in ("getattr", "next", "sum", "abs")
            case ast.Call(func=maker):
                return not any(name.startswith("numpy.") for name in scope.dotted(maker))
            case receiver:
                return not isinstance(receiver, _PLAIN)

    def _use(self, api: str, name: ast.expr, call: ast.Call | None = None, **rest: Any) -> Usage:
        """In a chain over several lines, a method stands where its name does."""
        unit, line, start = self._unit, name.lineno, name.col_offset
        if rest.get("uncertain") and isinstance(name, ast.Attribute):
            line, start = name.end_lineno or line, (name.end_col_offset or 0) - len(name.attr)
        end = name.end_col_offset if name.end_lineno == line else None
        ends = {line, (call or name).end_lineno or line}
        ignored = [unit.ignored[number] for number in ends if number in unit.ignored]
        if line not in self._lines:
            self._lines[line] = _SourceLine(unit.lines[line - 1])
        text = self._lines[line]
        place = (unit.cell, line, text.column(start), text.column(end), text.hash)
        is_plain = call is not None and call.func is name
        if original := self._vocabulary.originals.get(api):
            api, rest = original, rest | {"ported": api}
        return Usage(api, *place, ignored, call=call if is_plain else None, **rest)


class _SourceLine:
    def __init__(self, text: str) -> None:
        self._is_ascii = text.isascii()
        self._bytes = text.encode(errors="replace")
        self.hash = hashlib.sha256(b"".join(self._bytes.split())).hexdigest()[:16]

    def column(self, offset: int | None) -> int:
        """In characters and from 1, where ast counts bytes from 0. None is the line's end."""
        if self._is_ascii and offset is not None:
            return offset + 1
        return len(self._bytes[:offset].decode(errors="ignore")) + 1


def _mere_mentions(node: ast.AST, scope: Scope) -> list[ast.AST]:
    """Children that name an API without bringing it into play."""
    match node:
        case ast.Attribute():
            return [node.value]
        case ast.Compare():
            return [part for side in (node.left, *node.comparators) for part in ast.walk(side)]
        case ast.Call(func=ast.Name(id="isinstance" | "issubclass"), args=[_, kinds]):
            return list(ast.walk(kinds))
        case ast.Assign(targets=[ast.Name() as alias], value=value):
            # The calls through an alias count, with their arguments.
            is_local = not scope.is_class and scope.names.get(alias.id) is value
            return [value] * is_local
    return []


def _dtype_named(name: str) -> str:
    last = name.removeprefix("torch.")
    dtype = _DTYPE_ALIASES.get(last, last)
    return dtype if name != last and dtype in dtypes.ALL else ""


def _literal(node: ast.expr, scope: Scope) -> Any:
    value, owner = scope.value_of(node)
    # A list that has a name may have been changed since.
    if isinstance(value, ast.List | ast.Dict | ast.Set) and value is not node:
        return UNKNOWN
    if isinstance(value, ast.Tuple | ast.List):
        items = [
            UNKNOWN if value is not node and isinstance(item, ast.Name) else _literal(item, owner)
            for item in value.elts[:_MOST_ITEMS]
        ]
        return items if isinstance(value, ast.List) else tuple(items)
    for name in owner.dotted(value):
        if dtype := _dtype_named(name):
            return DType(dtype)
    with contextlib.suppress(ValueError, TypeError, RecursionError):
        return ast.literal_eval(value)
    return UNKNOWN
