"""Records torch's own layers whole: how each was built, its weights, and its inputs."""

from __future__ import annotations

import copy
import functools
import inspect
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import torch

from .functions import Functions, given_keywords, is_trained, without_placement
from .journal import Journal
from .sites import Site, caller
from .slicing import sliced

_FUSING = ("MultiheadAttention", "TransformerEncoder", "TransformerEncoderLayer")
"""They give other results under a mode, so even where they are not recorded it is taken off."""


class Built(NamedTuple):
    api: str
    kind: Any
    site: Site
    arguments: dict[str, Any]
    attributes: dict[str, Any]
    """As they were then. Code such as `layer.eps = 1e-3` changes them later."""


def watch_construction(
    kind: Any, functions: Functions, note: Callable[[Any, Site, dict[str, Any]], None]
) -> None:
    """Tells `note` of each new instance, with the arguments that were given by name."""
    original, signature = vars(kind).get("__init__"), inspect.signature(kind.__init__)

    @functools.wraps(kind.__init__)
    def construct(self: Any, *args: Any, **kwargs: Any) -> None:
        build = functools.partial(original, self) if original else super(kind, self).__init__
        if not functions.is_at_home:
            build(*args, **kwargs)
            return
        with functions.paused():
            build(*args, **kwargs)
        try:
            given = list(signature.bind(self, *args, **kwargs).arguments.items())[1:]
        except TypeError:
            return
        note(self, caller().site, without_placement(dict(given)))

    kind.__init__ = construct


class Layers:
    def __init__(self, journal: Journal, functions: Functions, kinds: dict[str, Any]) -> None:
        self._journal = journal
        self._functions = functions
        # Not an attribute, which would end up in the files that the script saves.
        self.built: WeakKeyDictionary[Any, Built] = WeakKeyDictionary()
        self._fusing = tuple(getattr(torch.nn, name) for name in _FUSING)
        for kind, api in {kind: api for api, kind in reversed(kinds.items())}.items():
            if isinstance(kind, type) and issubclass(kind, torch.nn.Module):
                names = list(inspect.signature(kind).parameters)
                watch_construction(kind, functions, functools.partial(self._note, api, kind, names))
        self._watch_calls()
        self._watch_copies()

    def _note(
        self,
        api: str,
        kind: Any,
        names: list[str],
        layer: Any,
        site: Site,
        arguments: dict[str, Any],
    ) -> None:
        if isinstance(layer, Hashable):
            attributes = {n: vars(layer)[n] for n in names if n in vars(layer)}
            self.built[layer] = Built(api, kind, site, arguments, attributes)

    def _watch_calls(self) -> None:
        call = torch.nn.Module._call_impl

        @functools.wraps(call)
        def watched(layer: Any, *args: Any, **kwargs: Any) -> Any:
            if not self._functions.is_recording:
                return call(layer, *args, **kwargs)
            if self._is_plain(layer):
                with self._functions.paused():
                    end = self._begin(layer, args, kwargs)
                    result = call(layer, *args, **kwargs)
                    end(result)
                return result
            if isinstance(layer, self._fusing) and type(layer).forward.__module__.startswith(
                "torch.nn"
            ):
                with self._functions.paused(whole=False):
                    return call(layer, *args, **kwargs)
            return call(layer, *args, **kwargs)

        torch.nn.Module._call_impl = watched

    def _is_plain(self, layer: Any) -> bool:
        """Any other is opened: the functions and layers inside it are recorded."""
        built = self.built.get(layer) if isinstance(layer, Hashable) else None
        return (
            built is not None
            and type(layer).forward is built.kind.forward
            and not (layer._forward_hooks or layer._forward_pre_hooks or "forward" in vars(layer))
            and "parametrizations" not in layer._modules
            and not any(map(callable, built.arguments.values()))
        )

    def _begin(self, layer: Any, args: Any, kwargs: Any) -> Callable[[Any], None]:
        built = self.built[layer]
        now = {name: vars(layer).get(name, was) for name, was in built.attributes.items()}
        changed = {
            name: value for name, value in now.items() if value is not built.attributes[name]
        }
        site = caller().site
        given = given_keywords(built.kind.forward, kwargs, site)
        inputs = {**{str(at): value for at, value in enumerate(args)}, **given}
        held = {**dict(layer.named_parameters()), **dict(layer.named_buffers())}
        state = {name: x for name, x in held.items() if x.is_floating_point()}
        facts = {"trains": is_trained([inputs, state]), "training": layer.training}
        arguments = {**built.arguments, **changed, **inputs}
        part = sliced(layer, arguments, state)
        end = self._journal.begin(
            built.site,
            built.api,
            part.arguments,
            part.state,
            **facts,
            is_sliced=part.state is not state,
            called_at=site,
        )
        return lambda result: end(part.of_result(result))

    def _watch_copies(self) -> None:
        """A TransformerEncoder, among others, makes its layers by copying one."""
        deepcopy = copy.deepcopy

        @functools.wraps(deepcopy)
        def watched(value: Any, memo: Any = None) -> Any:
            if memo is not None or not isinstance(value, torch.nn.Module):
                return deepcopy(value, memo)
            memo = {}
            twin = deepcopy(value, memo)
            copied = [(layer, built) for layer, built in self.built.items() if id(layer) in memo]
            self.built.update({memo[id(layer)]: built for layer, built in copied})
            return twin

        copy.deepcopy = watched  # type: ignore[assignment]
