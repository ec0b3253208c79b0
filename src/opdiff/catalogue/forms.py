"""Names: the other forms of a torch operation, the surface that an API is on, and a pair's."""

import re

_IN_PLACE = re.compile(r"[^_]_$|\.__i(add|sub|mul|\w+div|mod|pow|and|x?or|[lr]shift)__$")
_SURFACES = (
    "mindspore.Tensor",
    "mindspore.dataset",
    "mindspore.mint",
    "mindspore.nn",
    "mindspore.numpy",
    "mindspore.ops",
    "opdiff_fixes",
    "paddle.Tensor",
    "paddle.compat",
    "torch.Tensor",
)


def derived_names(api: str) -> tuple[str, ...]:
    """The method and in-place forms that `api` may have. They take the same arguments."""
    owner, _, name = api.rpartition(".")
    if name.endswith("_") or not name[:1].islower():
        return ()
    if owner == "torch":
        method = f"torch.Tensor.{name}"
        return (method, f"{method}_", f"{api}_", f"torch.functional.{name}")
    return (f"{api}_",) if owner in ("torch.Tensor", "torch.nn.functional") else ()


def is_in_place(api: str) -> bool:
    return bool(_IN_PLACE.search(api))


def is_augmented(api: str) -> bool:
    """Such as `x += y`. If that only rebinds x, it shows through another name for x alone."""
    return is_in_place(api) and api.endswith("__")


def is_method(api: str) -> bool:
    return api.rpartition(".")[0].endswith(".Tensor")


def surface_of(api: str, target: str) -> str:
    """One framework's surfaces have kernels and rules of their own, and disagree."""
    return next((s for s in _SURFACES if api.startswith(f"{s}.")), target) if api else ""


def pair_name(torch_api: str, target: str, target_api: str) -> str:
    """The pytest id."""
    return f"{torch_api}[{target_api or f'{target}-composed'}]"
