"""A call of the user's, as it must be written for the target, with its own arguments."""

import ast
from collections.abc import Mapping

from opdiff.catalogue.fix_library import package_of
from opdiff.catalogue.forms import is_method
from opdiff.record.model import PairResult

ALIAS = "fixes"
_LONGEST_ARGUMENT = 60
"""A longer one is left out, so that a chain of calls is not printed once for each link."""


def import_for(target: str) -> str:
    return f"import opdiff_fixes.{target} as {ALIAS}"


def rewritten(call: ast.Call | None, has_receiver: bool, pair: PairResult) -> str:
    """Without a call, only the name. Empty where the arguments must be converted by hand."""
    name = pair.target_api
    if package := package_of(name):
        name = name.replace(package, ALIAS, 1)
    elif pair.is_converted or not name:
        return ""
    if call is None:
        return name
    arguments = list(call.args)
    if has_receiver and isinstance(call.func, ast.Attribute):
        arguments.insert(0, call.func.value)
    if is_method(name) and arguments:
        receiver = arguments.pop(0)
        is_simple = isinstance(receiver, ast.Name | ast.Attribute | ast.Call | ast.Subscript)
        owner = _text(receiver)
        name = f"{owner if is_simple else f'({owner})'}.{name.rpartition('.')[2]}"
    keywords = (_keyword(keyword, pair.renames) for keyword in call.keywords)
    return f"{name}({', '.join([*map(_text, arguments), *keywords])})"


def _keyword(keyword: ast.keyword, renames: Mapping[str, str]) -> str:
    value = _text(keyword.value)
    return f"{renames.get(keyword.arg, keyword.arg)}={value}" if keyword.arg else f"**{value}"


def _text(node: ast.expr) -> str:
    is_short = (node.end_col_offset or 0) - node.col_offset <= _LONGEST_ARGUMENT
    return ast.unparse(node) if is_short and node.lineno == node.end_lineno else "..."
