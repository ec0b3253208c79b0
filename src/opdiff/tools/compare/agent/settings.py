"""A statement may be sound, and use a layer or a setting that was made wrongly elsewhere."""

from __future__ import annotations

import ast
import contextlib
from typing import Any

from .lines import Value
from .model import Model, Tools
from .source import Site, statements_behind, statements_of


def where_set(tools: Tools, model: Model, value: Value, settings: dict[str, Any]) -> Site:
    """`settings` are the numbers and constant tensors that torch's module holds."""
    assert value.statement
    owner, framework = value.scope.get("self"), tools.framework
    for name in sorted(value.statement.words & settings.keys() - {"training"}):
        if _differs(tools, getattr(owner, name, None), settings[name]):
            return _assignment(tools, owner, name) or value.statement.site
    call = getattr(value.statement.node, "value", None)
    with contextlib.suppress(Exception):
        # Only a name or an attribute is looked up, so nothing runs.
        if isinstance(call, ast.Call) and not _has_call(call.func):
            callee = eval(ast.unparse(call.func), {}, dict(value.scope))
            if id(callee) not in model.paths and framework.is_native(callee):
                return framework.site_of(callee)
    return value.statement.site


def _has_call(node: ast.AST) -> bool:
    return any(isinstance(part, ast.Call) for part in ast.walk(node))


def _differs(tools: Tools, own: Any, torchs: Any) -> bool:
    if isinstance(torchs, dict) and tools.framework.is_tensor(own):
        error = tools.link.error(tools.read(torchs), tools.framework.array(own), torchs["dtype"])
        return error.differs and error.kind != "shape"
    is_number = type(own) in (int, float, bool) and type(torchs) in (int, float, bool)
    return is_number and bool(abs(own - torchs) > 1e-6 * abs(torchs))


def _assignment(tools: Tools, owner: Any, name: str) -> Site | None:
    """The line that sets it, or the one that builds the layer if that passes the value."""
    construct = type(owner).__init__
    code, site = construct.__code__, tools.framework.site_of(owner)
    parameters = code.co_varnames[1 : code.co_argcount]
    for statement in statements_behind(construct, type(owner)):
        texts = {part.value for part in ast.walk(statement.node) if isinstance(part, ast.Constant)}
        is_stored = isinstance(statement.node, (ast.Assign, ast.AnnAssign, ast.Expr))
        if is_stored and (name in statement.words or name in texts):
            given = getattr(statement.node, "value", None)
            if not (isinstance(given, ast.Name) and given.id in parameters):
                return statement.site
            is_passed = _is_passed(site, type(owner).__name__, given.id, parameters.index(given.id))
            return site if is_passed else Site(code.co_filename, code.co_firstlineno)
    return None


def _is_passed(site: Site, kind: str, name: str, place: int) -> bool:
    statement = statements_of(site.file).get(site.line)
    calls = (n for n in ast.walk(statement.node) if isinstance(n, ast.Call)) if statement else ()
    own = [call for call in calls if ast.unparse(call.func).endswith(kind)]
    return not own or any(
        len(call.args) > place or any(keyword.arg in (name, None) for keyword in call.keywords)
        for call in own
    )
