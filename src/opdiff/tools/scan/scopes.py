"""What the names in a scope stand for. A name that is bound in two ways stands for nothing."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
Binding = str | ast.expr | None
"""An imported name, the expression assigned, or unknown."""
_LONGEST_CHAIN = 20


@dataclass
class Scope:
    parent: "Scope | None" = None
    is_class: bool = False
    names: dict[str, Binding] = field(default_factory=dict)
    starred: list[str] = field(default_factory=list)
    """The modules of `from ... import *`."""

    def bind(self, nodes: Sequence[ast.AST]) -> None:
        values: dict[ast.AST, ast.expr] = {}
        for node in own_nodes(nodes):
            match node:
                case ast.Import():
                    for alias in node.names:
                        root = alias.name.partition(".")[0]
                        self._set(alias.asname or root, alias.name if alias.asname else root)
                case ast.ImportFrom():
                    module = "." * node.level + (node.module or "")
                    self.starred += [module] * (node.names[0].name == "*")
                    for alias in node.names:
                        self._set(alias.asname or alias.name, f"{module}.{alias.name}")
                case (
                    ast.Assign(targets=[target], value=value)
                    | ast.AnnAssign(target=target, value=ast.expr() as value)
                ):
                    values[target] = value
                case ast.Name(ctx=ast.Store()):
                    self._set(node.id, values.get(node))
                case ast.arg():
                    self._set(node.arg, None)
                case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                    self._set(node.name, None)

    def _set(self, name: str, binding: Binding) -> None:
        old = self.names.get(name, binding)
        # As in `try: import torch`, `except ImportError: torch = None`.
        if isinstance(old, str) and isinstance(binding, ast.Constant):
            return
        self.names[name] = binding if old == binding else None

    def owner(self, name: str) -> "Scope | None":
        scope: Scope | None = self
        while scope and (name not in scope.names or (scope.is_class and scope is not self)):
            scope = scope.parent
        return scope

    def value_of(self, node: ast.expr) -> tuple[ast.expr, "Scope"]:
        """Through names that are assigned once."""
        scope = self
        for _ in range(_LONGEST_CHAIN):
            owner = scope.owner(node.id) if isinstance(node, ast.Name) else None
            value = owner.names[node.id] if owner and isinstance(node, ast.Name) else None
            if owner is None or not isinstance(value, ast.expr):
                break
            node, scope = value, owner
        return node, scope

    def dotted(self, node: ast.expr) -> list[str]:
        """The whole names that an expression may stand for. Only `import *` gives several."""
        parts: list[str] = []
        scope = self
        for _ in range(_LONGEST_CHAIN):
            node, scope = scope.value_of(node)
            if not isinstance(node, ast.Attribute):
                break
            parts.insert(0, node.attr)
            node = node.value
        if not isinstance(node, ast.Name):
            return []
        if owner := scope.owner(node.id):
            roots = [root for root in [owner.names[node.id]] if isinstance(root, str)]
        else:
            roots = [f"{module}.{node.id}" for module in scope.top.starred]
        return [".".join([root, *parts]) for root in roots]

    @property
    def top(self) -> "Scope":
        return self.parent.top if self.parent else self


def own_nodes(nodes: Sequence[ast.AST]) -> Iterator[ast.AST]:
    """Parents first, in the source's order, without entering another scope."""
    stack = list(reversed(nodes))
    while stack:
        yield (node := stack.pop())
        stack += reversed(_outside(node) if isinstance(node, SCOPES) else _without_types(node))


def inside(node: ast.AST) -> list[ast.AST]:
    assert isinstance(node, SCOPES)
    if isinstance(node, ast.ClassDef):
        return list(node.body)
    parameters = [part for part in ast.iter_child_nodes(node.args) if isinstance(part, ast.arg)]
    return [*parameters, *(node.body if isinstance(node.body, list) else [node.body])]


def _outside(
    node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda | ast.ClassDef,
) -> list[ast.AST]:
    """What the enclosing scope evaluates."""
    if isinstance(node, ast.ClassDef):
        return [*node.decorator_list, *node.bases]
    defaults = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
    return [*getattr(node, "decorator_list", []), *defaults]


def _without_types(node: ast.AST) -> list[ast.AST]:
    annotation = getattr(node, "annotation", None)
    return [child for child in ast.iter_child_nodes(node) if child is not annotation]
