"""Notes each call of a model through the hooks of `opdiff trace`: its spelling, not its values."""

import functools
import inspect
import math
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any

import torch
import torchvision
from torch.overrides import resolve_name

from opdiff.tools.trace.recorder.functions import Functions, without_placement
from opdiff.tools.trace.recorder.layers import Layers
from opdiff.tools.trace.recorder.sites import RECORDERS, Site, caller
from opdiff.tools.trace.recorder.values import Unrecordable, dtype_name, encoded, tensors_in

_NAMESPACES = "nn.functional nn.init linalg fft special Tensor"
_ONLY_COUNTED = {
    torch: "no_grad.__init__ finfo iinfo autocast.__init__ from_numpy is_tensor get_default_dtype",
    torch.nn: "Parameter.__new__ Module.register_buffer Module.register_parameter Module.train "
    "Module.eval Module.parameters Module.named_parameters Module.modules Module.named_modules "
    "Module.children Module.named_children Module.apply Module.add_module utils.clip_grad_norm_",
    torch.optim: "AdamW.__init__",
}
_SMALL_INT = 7
"""Up to this an int is an axis or a kernel's size. A larger one is a width or a length."""
_MASK = 1e4
"""A value this large stands for "never", and is no part of the range."""


class Recorder:
    """Stands in for a trace's journal."""

    def __init__(self) -> None:
        RECORDERS.append(__file__)
        self.model = ""
        self.calls: dict[str, dict[str, Any]] = {}
        """By form, the smallest call."""
        self.models: dict[str, set[str]] = defaultdict(set)
        """By API and by form."""
        self.made = Counter[str]()
        self._by_position: dict[tuple[Site, str], int] = {}
        """How many arguments a layer's constructor got so."""
        self._last: tuple[str, dict[str, Any]] = ("", {})
        for api, function in _functions().items():
            if inspect.isfunction(function) and not api.rpartition(".")[2].startswith("_"):
                _wrap(torch, api.removeprefix("torch."), functools.partial(self._note_call, api))
                if function.__module__ == "torch.functional":
                    # It names itself to the hook by the global of the module that defines it.
                    name = api.rpartition(".")[2]
                    setattr(torch.functional, name, getattr(torch, name))
        self.mode = _Counting(self, _functions())
        kinds = {f"torch.nn.{n}": k for n, k in vars(torch.nn).items() if _is_layer(k)}
        containers = (torch.nn.Module, torch.nn.Sequential, torch.nn.ModuleList)
        Layers(self, self.mode, {api: k for api, k in kinds.items() if k not in containers})
        for api, kind in kinds.items():
            _wrap(kind, "__init__", functools.partial(self._note_layer, api))
        for module, names in _ONLY_COUNTED.items():
            for name in names.split():
                api = f"{module.__name__}.{name.split('.__')[0]}"
                _wrap(module, name, lambda *_, api=api, **__: self.count_if_own(api))

    def count_if_own(self, api: str) -> None:
        site, is_internal, *_ = caller()
        if not is_internal and _is_the_models(site, api):
            self.models[api].add(self.model)

    def count(self, site: Site, api: str) -> None:
        name = api.rpartition(".")[2]
        if "torchvision" in site.file and hasattr(torchvision.ops, name):
            self.models[f"torchvision.ops.{name}"].add(self.model)

    def skip(self, site: Site, api: str, reason: str) -> None:
        """An operator of a package's own."""

    def begin(
        self, site: Site, api: str, arguments: dict[str, Any], state: Any, **facts: Any
    ) -> Callable[[Any], None]:
        if not _is_the_models(site, api):
            return lambda result: None
        self.models[api].add(self.model)
        call: dict[str, Any] = {"api": api}
        if "training" in facts:
            own = list(inspect.signature(getattr(torch.nn, api.rpartition(".")[2])).parameters)
            names = own[: self._by_position.get((site, api), 0)]
            places = {name: str(n) for n, name in enumerate(names)}
            built = {places.get(n, n): x for n, x in arguments.items() if n in own}
            arguments = {name: x for name, x in arguments.items() if name not in own}
            call |= {"built": built, "training": facts["training"]}
        elif self._last[0] == api:
            # torch's Python functions reach the hook with every argument named.
            arguments = self._last[1]
        self._last = ("", {})
        if api == "torch.Tensor.to" and len(arguments) == 1:
            # It named only a device, so without that it is no call that the model makes.
            return lambda result: None
        call["arguments"] = arguments
        form = repr(_form(call, [] if "built" in call else None))
        self.made[form] += 1
        self.models[form].add(self.model)
        size = sum(math.prod(x.shape) for x in tensors_in([arguments, state]))
        known = self.calls.setdefault(form, {"elements": math.inf, "trains": False})
        known["trains"] |= facts["trains"]
        try:
            stored = _described(call) if size < known["elements"] else {}
        except Unrecordable:
            stored = {}

        def end(result: Any) -> None:
            elements = size + sum(math.prod(x.shape) for x in tensors_in(result))
            if stored and elements < known["elements"]:
                known.update(stored, elements=elements)

        return end

    def _note_call(self, api: str, /, *args: Any, **keywords: Any) -> None:
        self._last = api, {str(n): x for n, x in enumerate(args)} | without_placement(keywords)

    def _note_layer(self, api: str, layer: Any, /, *args: Any, **keywords: Any) -> None:
        self.count_if_own(api)
        place = caller().site, api
        self._by_position[place] = min(len(args), self._by_position.get(place, len(args)))


class _Counting(Functions):
    """A trace passes over calls such as `size` and `contiguous`, which a port needs too."""

    def __torch_function__(self, function: Any, types: Any, args: Any = (), kw: Any = None) -> Any:
        name = getattr(function, "__name__", "")
        if self.is_recording and name in ("__get__", "__set__"):
            self._journal.count_if_own(resolve_name(function).rpartition(".")[0])
        elif self.is_recording and name[:1] != "_" and not caller().is_operator:
            self._journal.count_if_own(self._apis.get(id(function), ""))
        return super().__torch_function__(function, types, args, kw)


def _functions() -> dict[str, Any]:
    """Of the names that one function has, the first counts."""
    found = {}
    for path in (*(f"torch.{name}" for name in _NAMESPACES.split()), "torch"):
        space = functools.reduce(getattr, path.split(".")[1:], torch)
        for name in dir(space):
            item = inspect.getattr_static(space, name, None)
            is_public = not name.startswith("_") or (space is torch.Tensor and name.endswith("__"))
            if is_public and inspect.isroutine(item) and callable(item):
                found[f"{path}.{name}"] = item
    return found


def _is_the_models(site: Site, api: str) -> bool:
    """The step's loss and optimizer count, but not the calls that make up its inputs."""
    is_training = api.startswith(
        ("torch.nn.", "torch.optim.", "torch.no_grad", "torch.Tensor.back")
    )
    return is_training or not site.file.endswith("architectures.py")


def _is_layer(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, torch.nn.Module)


def _wrap(owner: Any, path: str, note: Callable[..., None]) -> None:
    *parts, name = path.split(".")
    owner = functools.reduce(getattr, parts, owner)
    original = getattr(owner, name)

    @functools.wraps(original, updated=())
    def noted(*args: Any, **keywords: Any) -> Any:
        note(*args, **keywords)
        return original(*args, **keywords)

    setattr(owner, name, noted)


def _form(value: Any, sizes: list[int] | None) -> Any:
    """All of a call but its sizes. With `sizes`, which of them are equal counts too."""
    if isinstance(value, torch.Tensor):
        return value.dtype, value.ndim, value.numel() == 0, _outliers(value)
    if isinstance(value, dict):
        return {name: _form(item, sizes) for name, item in value.items()}
    if isinstance(value, slice):
        return ["slice", *(x and x > 0 for x in (value.start, value.stop)), value.step]
    if isinstance(value, list | tuple):
        forms = [_form(item, sizes) for item in value]
        is_long = len(forms) > _SMALL_INT or (forms and isinstance(value[0], torch.Tensor))
        return isinstance(value, list), sorted(set(map(repr, forms))) if is_long else forms
    if type(value) is int and abs(value) > _SMALL_INT and value != -100:
        if sizes is None:
            return "size"
        sizes.append(value)
        return f"size {sizes.index(value)}"
    if isinstance(value, float) and value and math.isfinite(value):
        return f"{math.copysign(10 ** math.floor(math.log10(abs(value)) / 2), value):e}"
    return value if isinstance(value, int | float | str | torch.dtype) else type(value)


def _described(value: Any) -> Any:
    if isinstance(value, torch.Tensor):
        return {"drawn": _tensor(value.detach())}
    if isinstance(value, dict):
        return {name: _described(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        items = [_described(item) for item in value]
        return items if isinstance(value, list) else {"tuple": items}
    if isinstance(value, float) and not math.isfinite(value):
        return {"float": repr(value)}
    if tensors_in([value.start, value.stop] if isinstance(value, slice) else value):
        raise Unrecordable
    return encoded(value, {})


def _outliers(tensor: torch.Tensor) -> list[str]:
    """A mask's -inf, or an ignored label."""
    if tensor.is_complex() or tensor.dtype == torch.bool:
        return []
    is_out = tensor.abs() >= _MASK if tensor.is_floating_point() else tensor == -100
    found = tensor.detach()[is_out].unique()
    return [repr(x) for x in found.tolist()] if len(found) <= 2 else []


def _tensor(tensor: torch.Tensor) -> dict[str, Any]:
    outliers = _outliers(tensor)
    values = (tensor.abs() if tensor.is_complex() else tensor).double().flatten()
    values = values[~torch.isin(values, values.new_tensor([*map(float, outliers)]))]
    values = values[values.isfinite()]
    ends = [float(x) for x in values.aminmax()] if len(values) else [0.0, 0.0]
    is_exact = not tensor.is_floating_point() or bool((values == values.round()).all())
    return {
        "dtype": dtype_name(tensor.dtype),
        "shape": list(tensor.shape),
        "range": [int(x) if is_exact and abs(x) < 2**53 else float(f"{x:.3g}") for x in ends],
        "outliers": outliers,
    }
