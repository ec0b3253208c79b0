"""A port's model, once opdiff has matched it with torch's."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from .frameworks import Framework
from .link import Error, Link
from .store import Reader


@dataclass
class Weight:
    tensor: Any
    owners: list[str]
    """torch's paths of the modules that hold it."""
    layer: Any
    name: str
    """torch's, with its model's number."""
    third: int | None
    transposed: bool
    is_parameter: bool

    def in_port_layout(self, values: Any) -> Any:
        part = values if self.third is None else np.split(values, 3)[self.third]
        return (part.T if self.transposed else part).reshape(self.tensor.shape)


@dataclass
class Tools:
    framework: Framework
    link: Link
    read: Reader


class Model:
    def __init__(self, tools: Tools, top: Any, match: dict[str, Any], outline: Any) -> None:
        """`top` is what the script calls, and `match` what opdiff made of its outline."""
        self._tools, self.number, self.outline = tools, match["model"], outline
        layers = dict(tools.framework.walk(top))
        self.root = layers[match["root"]]
        self.layers = {theirs: layers[ours] for ours, theirs in reversed(match["modules"].items())}
        self.paths = {id(layer): path for path, layer in reversed(self.layers.items())}
        """torch's, by the layer's id."""
        self.weights = [self._weight(item, layers) for item in match["weights"]]
        self.calls = 0
        self.faulty: set[str] = set()
        """The modules whose gradients say nothing: they are wrong already, or random."""
        self._loaded: dict[int, Any] = {}
        for path, owner, kind, tensor in match["faults"]:
            site = tools.framework.site_of(layers[path])
            tools.link.report(site, owner, "weights", Error(True, 1.0, kind), tensor=tensor)
            self.faulty.add(owner)
        self.misbuilt = set(self.faulty)

    def _weight(self, item: dict[str, Any], layers: dict[str, Any]) -> Weight:
        path, name = item.pop("path"), item.pop("tensor")
        tensor = self._tools.framework.own_tensors(layers[path])[name]
        item["name"] = f"{self.number}/{item['name']}"
        return Weight(tensor, layer=layers[path], **item)

    def load(self, refs: dict[str, Any]) -> None:
        """`refs` are by the weights' names."""
        for weight in self.weights:
            if (ref := refs.get(weight.name)) and self._loaded.get(id(weight)) != ref["at"]:
                values = weight.in_port_layout(self._tools.read(ref))
                if self.calls == 1 and id(weight) not in self._loaded:
                    values = self._as_the_script_has_it(weight, values)
                self._tools.framework.assign(weight.tensor, values)
                self._loaded[id(weight)] = ref["at"] if weight.is_parameter else None

    def forget_loading(self) -> None:
        self._loaded = dict.fromkeys(self._loaded)

    def _as_the_script_has_it(self, weight: Weight, values: Any) -> Any:
        """torch's weights would hide a script that loads them the wrong way round."""
        framework = self._tools.framework
        if values.ndim != 2 or values.shape[0] != values.shape[1]:
            return values
        own = framework.array(weight.tensor)
        if np.array_equal(own[0], values[0]) or not np.array_equal(own, values.T):
            return values
        if not framework.is_native(weight.layer):
            weight.transposed = not weight.transposed
            return values.T
        error, site = Error(True, 1.0, "transposed"), framework.site_of(weight.layer)
        tensor = weight.name.rpartition(".")[2]
        self._tools.link.report(site, weight.owners[0], "weights", error, tensor=tensor)
        return values


def outline_of(framework: Framework, top: Any) -> dict[str, Any]:
    return {
        path: {
            "kind": type(layer).__name__,
            "is_native": framework.is_native(layer),
            "is_transposed": framework.name == "paddle"
            and isinstance(layer, framework.module.nn.Linear),
            "tensors": {
                name: {
                    "name": str(id(tensor)),
                    "shape": list(tensor.shape),
                    "is_parameter": name in getattr(layer, framework.parameters),
                }
                for name, tensor in framework.own_tensors(layer).items()
            },
        }
        for path, layer in framework.walk(top)
    }
