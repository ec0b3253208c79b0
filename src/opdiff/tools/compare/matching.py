"""Matches a port's modules and weights with torch's, by names, structure and shapes."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from msgspec import Struct

from opdiff_fixes._shared.placing import Source, sources_for

_STORED_BY_INPUTS = ("Conv1D",)
"""transformers' linear layer for GPT-2, whose weight is [in, out]."""


class Held(Struct):
    name: str
    """The same for all the names of a tied tensor."""
    shape: list[int]
    is_parameter: bool


class Module(Struct):
    kind: str
    tensors: dict[str, Held]
    is_native: bool = False
    is_transposed: bool = False


class Outline:
    def __init__(self, modules: Mapping[str, Module]) -> None:
        self.modules = modules
        self._children = defaultdict(list)
        for path in filter(None, modules):
            self._children[path.rpartition(".")[0]].append(path)
        self.size = cache(self._size)

    def children(self, path: str) -> list[str]:
        """A native layer is compared whole."""
        return [] if self.modules[path].is_native else self._children[path]

    def tensors(self, path: str) -> Iterator[tuple[str, str, Held]]:
        """All below it, each with its module's path and its own name."""
        yield from ((path, name, held) for name, held in self.modules[path].tensors.items())
        for child in self._children[path]:
            yield from self.tensors(child)

    def _size(self, path: str) -> tuple[int, int]:
        """The elements of its matrices, or else of its largest vector: a bias may be lacking."""
        held = {x.name: x.shape for *_, x in self.tensors(path) if x.is_parameter}.values()
        matrices = sum(math.prod(shape) for shape in held if sum(n > 1 for n in shape) > 1)
        return matrices, 0 if matrices else max(map(math.prod, held), default=0)

    def has_weights(self, path: str) -> bool:
        return any(self.size(path))


@dataclass
class Match:
    model: int
    root: str
    modules: dict[str, str] = field(default_factory=dict)
    """By the port's path, torch's."""
    weights: list[dict[str, Any]] = field(default_factory=list)
    faults: list[tuple[str, str, str, str]] = field(default_factory=list)
    """The port's path, torch's, what is wrong, and the tensor."""
    by_shape: dict[str, str] = field(default_factory=dict)
    by_order: dict[str, str] = field(default_factory=dict)
    """Of `modules`, those whose names differ: alone of their size, or among several."""
    lacking: list[str] = field(default_factory=list)
    spare: list[str] = field(default_factory=list)
    """The weights that only torch has, and only the port."""


class Matcher:
    def __init__(
        self, torch: Outline, port: Outline, given: Mapping[str, str], number: int
    ) -> None:
        """`given` has the port's paths by torch's."""
        self._torch, self._port = torch, port
        self._match = Match(number, self._root())
        self._given = {joined(self._match.root, own): path for path, own in given.items()}
        self._taken: set[str] = set()

    def has(self, path: str) -> bool:
        return joined(self._match.root, path) in self._port.modules

    def match(self) -> Match:
        torch, port, match = self._torch, self._port, self._match
        for own, path in self._given.items():
            self._pair(own, path)
        self._pair(match.root, "")
        # The two may group their layers otherwise.
        leaves = (self._loose(port, match.root, match.modules), self._loose(torch, "", self._taken))
        self._pair_by_size(*map(list, leaves))
        _Weights(torch, port, match).place()
        return match

    def _root(self) -> str:
        """The model itself, where the script calls a wrapper such as one that adds the loss."""
        port, names = self._port, set(map(_last, self._torch.children("")))
        whole = (path for path in port.modules if port.size(path) == port.size(""))

        def fit(path: str) -> tuple[bool, int]:
            is_alike = port.modules[path].kind == self._torch.modules[""].kind
            return is_alike, len(names.intersection(map(_last, port.children(path))))

        return max(whole, key=fit)

    def _pair(self, own: str, path: str) -> None:
        self._match.modules[own] = path
        self._taken.add(path)
        ours = [c for c in self._port.children(own) if c not in self._match.modules]
        theirs = {_last(c): c for c in self._torch.children(path) if c not in self._taken}
        is_shifted = len(self._port.children(own)) != len(self._torch.children(path))
        for child in ours:
            other = theirs.get(_last(child))
            if other and self._is_namesake(child, other, is_shifted and _last(child).isdigit()):
                self._pair(child, other)
        self._pair_by_size(ours, list(theirs.values()))

    def _is_namesake(self, own: str, path: str, is_shifted: bool) -> bool:
        """A place in a list says little where the lists have other lengths."""
        torch, port = self._torch, self._port
        if not is_shifted:
            return torch.has_weights(path) == port.has_weights(own)
        is_alike = torch.modules[path].kind.lower() == port.modules[own].kind.lower()
        return not torch.has_weights(path) and is_alike

    def _pair_by_size(self, ours: list[str], theirs: list[str]) -> None:
        groups: dict[object, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for own in ours:
            if own not in self._match.modules and self._port.has_weights(own):
                groups[self._port.size(own)][0].append(own)
        for path in theirs:
            if path not in self._taken and self._torch.has_weights(path):
                groups[self._torch.size(path)][1].append(path)
        for owns, paths in groups.values():
            for own, path in zip(owns, paths, strict=True) if len(owns) == len(paths) else ():
                (self._match.by_order if len(owns) > 1 else self._match.by_shape)[own] = path
                self._pair(own, path)

    def _loose(self, outline: Outline, path: str, matched: Iterable[str]) -> Iterator[str]:
        children = outline.children(path)
        if path in matched and outline is self._torch and self._is_native_there(path):
            return
        if path not in matched and (outline.modules[path].tensors or not children):
            yield path
            return
        for child in children:
            yield from self._loose(outline, child, matched)

    def _is_native_there(self, path: str) -> bool:
        modules = self._match.modules.items()
        return any(other == path and self._port.modules[own].is_native for own, other in modules)


class _Weights:
    def __init__(self, torch: Outline, port: Outline, match: Match) -> None:
        self._torch, self._port, self._match = torch, port, match
        self._torchs = {joined(path, name): (path, x) for path, name, x in torch.tensors("")}
        self._placed: dict[str, dict[str, Any]] = {}

    def place(self) -> None:
        held = [(p, n, x, self._owner(p)) for p, n, x in self._port.tensors(self._match.root)]
        # A buffer of the user's is part of what is compared, and a native one part of the state.
        held = [h for h in held if h[2].is_parameter or self._port.modules[h[3]].is_native]
        for path, name, tensor, owner in held:
            inner = joined(path, name).removeprefix(owner).lstrip(".")
            own = (
                s._replace(name=joined(self._match.modules[owner], s.name))
                for s in sources_for(inner)
            )
            if source := next((s for s in own if s.name in self._torchs), None):
                self._place(path, name, tensor, owner, source)
        for path, name, tensor, owner in held:
            if tensor.name not in self._placed and tensor.is_parameter:
                self._place_by_shape(path, name, tensor, owner)
        self._match.weights = [weight for weight in self._placed.values() if weight]
        self._note_lacking()

    def _owner(self, path: str) -> str:
        while path not in self._match.modules:
            path = path.rpartition(".")[0]
        return path

    def _place(self, path: str, name: str, tensor: Held, owner: str, source: Source) -> None:
        holder, given = self._torchs[source.name]
        theirs = self._match.modules[owner]
        if tensor.name in self._placed:
            self._placed[tensor.name].get("owners", []).append(theirs)
            return
        shape = [given.shape[0] // 3, *given.shape[1:]] if source.third is not None else given.shape
        is_by_inputs = self._torch.modules[holder].kind in _STORED_BY_INPUTS
        transposed = len(shape) == 2 and self._port.modules[path].is_transposed != is_by_inputs
        if _sides(tensor.shape) != _sides(shape[::-1] if transposed else shape):
            transposed = not transposed
            if len(shape) != 2 or tensor.shape != (shape[::-1] if transposed else shape):
                self._match.faults.append((path, theirs, "weight shape", name))
                self._placed[tensor.name] = {}
                self._torchs = {k: v for k, v in self._torchs.items() if v[1].name != given.name}
                return
        own = {"path": path, "tensor": name, "owners": [theirs], "name": given.name}
        layout = {"third": source.third, "transposed": transposed}
        self._placed[tensor.name] = own | layout | {"is_parameter": given.is_parameter}

    def _free(self) -> dict[str, tuple[str, Held]]:
        taken = {weight["name"] for weight in self._placed.values() if weight}
        return {
            k: v for k, v in self._torchs.items() if v[1].is_parameter and v[1].name not in taken
        }

    def _place_by_shape(self, path: str, name: str, tensor: Held, owner: str) -> None:
        theirs, size = self._match.modules[owner], Counter(_sides(tensor.shape))
        free = self._free().items()
        fits = [k for k, (p, x) in free if p == theirs and Counter(_sides(x.shape)) == size]
        if len(fits) == 1:
            self._match.by_shape[joined(path, name)] = fits[0]
            self._place(path, name, tensor, owner, Source(fits[0]))
        elif self._port.modules[owner].is_native:
            # A native layer without weights or statistics may still hold them, unused.
            if _last(next(reversed([*sources_for(name)])).name) == "bias":
                is_idle = not any(x.is_parameter for *_, x in self._torch.tensors(theirs))
                self._match.faults += [] if is_idle else [(path, theirs, "spare weight", name)]
        else:
            self._match.spare.append(joined(path, name))

    def _note_lacking(self) -> None:
        ports = {theirs: own for own, theirs in self._match.modules.items()}
        for name, (path, _) in self._free().items():
            while path not in ports:
                path = path.rpartition(".")[0]
            if self._port.modules[ports[path]].is_native:
                self._match.faults.append((ports[path], path, "lacking weight", _last(name)))
            else:
                self._match.lacking.append(name)


def joined(*parts: str) -> str:
    return ".".join(filter(None, parts))


def _last(path: str) -> str:
    return path.rpartition(".")[2]


def _sides(shape: list[int]) -> list[int]:
    return [side for side in shape if side != 1]
